// GLSL's built-in functions, which SPIR-V calls GLSL.std.450, in terms of opcodes.
#pragma once

#include <cstdint>
#include <vector>

#include "ref/shader/lower/emitter.hpp"

namespace kiln::lower {

/// `function` is a `GLSLstd450`. For `modf`, the result is the fractions and then the whole parts.
Values lowerBuiltin(Emitter& emit, std::uint32_t function, const std::vector<Values>& arguments);

}  // namespace kiln::lower

// From glslang's SPIR-V to the scalar module.
#pragma once

#include <cstdint>
#include <span>

#include "ref/shader/ir/module.hpp"

namespace kiln {

/// Throws InputError for what bitkiln does not accept, and past a limit.
ir::Module lowerSpirv(std::span<const std::uint32_t> words, PreparedShader source);

}  // namespace kiln

// Turns glslang's log into an error that speaks of the user's own text.
#pragma once

#include <string_view>

#include "ref/shader/source.hpp"

namespace kiln::glsl {

/// Later errors are mostly echoes of the first.
InputError firstErrorOf(const PreparedShader& shader, std::string_view log);

}  // namespace kiln::glsl

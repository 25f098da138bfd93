// Refuses the shaders on which glslang, or a GL driver, would run out of stack, memory or time.
#pragma once

#include "ref/shader/front/tokens.hpp"

namespace kiln::glsl {

/// Throws InputError that names the limit.
void checkBounds(const Tokens& tokens);

}  // namespace kiln::glsl

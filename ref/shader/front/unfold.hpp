// Keeps floats away from glslang's constant folder, which works in doubles, with the host's libm and, on some hosts,
// with fused multiply-adds.
//
// The result of a comma operator is never a constant expression, and compiles to its last operand alone. So each float
// literal, float constructor and use of a `const` becomes `(0, x)`, and `const` variables become ordinary ones. Only
// where the language demands a constant (an array's size, a case label, a texel offset, a sampler's index) is the text
// left to be folded; a `const` that is needed there gets a twin that stays `const`.
#pragma once

#include <string>

#include "ref/shader/front/tokens.hpp"

namespace kiln::glsl {

/// The text of `tokens`, each on its line of `shader.glsl`. It has globals whose initialisers are not constant.
std::string withoutFloatConstantExpressions(const PreparedShader& shader, const Tokens& tokens);

}  // namespace kiln::glsl

// The integer expressions of `#if`, `#elif` and `#line`.
#pragma once

#include <cstdint>

#include "ref/shader/front/macros.hpp"

namespace kiln::glsl {

/// Wraps at 32 bits. A name that is no macro counts as 0. Errors are reported at `directive`.
std::int32_t evaluateCondition(const Token& directive, std::span<const Token> expression, Macros& macros);

}  // namespace kiln::glsl

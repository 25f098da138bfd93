// Gives Shadertoy code its inputs, and a `main` that calls `mainImage`.
#pragma once

#include "ref/shader/front/tokens.hpp"

namespace kiln::glsl {

/// For tokens that define `mainImage`. Declares only the inputs that are used, as globals made from `u_time`,
/// `u_resolution`, `u_loopSeconds` and `u_frameCount`.
void wrapShadertoy(Tokens& tokens);

}  // namespace kiln::glsl

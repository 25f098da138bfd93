// Makes a variable start afresh each time that its declaration runs. SPIR-V declares a function's variables once, at
// its top, so inside a loop they would keep the value of the iteration before.
#pragma once

#include "ref/shader/front/tokens.hpp"

namespace kiln::glsl {

/// Each `out` parameter, and each variable that a loop declares without an initialiser, gets a copy of a variable that
/// is never written. So it is zero, and the hazard check still knows it as unwritten.
void restartUnsetVariables(Tokens& tokens);

}  // namespace kiln::glsl

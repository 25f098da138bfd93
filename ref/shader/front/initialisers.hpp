// Initialisers that are not constant expressions: allowed for globals here, as in WebGL 1, and never for `const`.
#pragma once

#include "ref/shader/front/tokens.hpp"

namespace kiln::glsl {

/// For tokens that define `main`. Makes such initialisers of globals run, in order, at its start, and throws InputError
/// for those of `const` variables.
void deferGlobalInitialisers(Tokens& tokens);

}  // namespace kiln::glsl

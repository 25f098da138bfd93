// Gives every shader the same outside: one input, one output, plain uniforms and `highp` throughout.
#pragma once

#include "ref/shader/front/tokens.hpp"

namespace kiln::glsl {

/// Removes `precision` statements, and precision and `layout` qualifiers.
void dropPrecisionsAndLayouts(Tokens& tokens);

/// Turns each uniform block into plain uniforms, or into a uniform struct if the block has an instance name.
void flattenUniformBlocks(Tokens& tokens);

/// Leaves `in vec2 v_uv` as the only input. Throws InputError for any other input that is used, for a sampler that is
/// not a `sampler2D`, and unless there is a `main` and just one output, a `vec4`.
void settleInterface(Tokens& tokens, const SourceFile& file);

}  // namespace kiln::glsl

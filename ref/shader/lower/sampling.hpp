// Texture functions in terms of texel reads. A texture has one level, and is bilinear and repeating.
#pragma once

#include "ref/shader/lower/emitter.hpp"

namespace kiln::lower {

/// `offset` is in texels, or empty.
Values sampleTexture(Emitter& emit, ir::Value texture, const Values& uv, const Values& offset);

Values fetchTexel(Emitter& emit, ir::Value texture, ir::Value column, ir::Value row);

Values textureSize(Emitter& emit, ir::Value texture);

}  // namespace kiln::lower

// The five blends, for pixels and for unrounded colours.
#pragma once

#include "ref/background/background.hpp"
#include "ref/math/point.hpp"

namespace kiln {

/// How a layer's output meets what is below it.
struct LayerMix {
    Blend blend = Blend::alpha;
    float opacity = 1;
    bool premultiplied = true;
};

inline LayerMix mixOf(const Layer& layer) { return {layer.blend, layer.opacity, layer.premultiplied}; }

/// Blends the bytes that a shader wrote into the premultiplied pixels below them, which have the same size.
void blendPixels(ConstImageView shaded, const LayerMix& mix, ImageView below);

/// The same for a shader's output that is clamped but never rounded.
FloatColour blendColour(const FloatColour& shaded, const LayerMix& mix, const FloatColour& below);

}  // namespace kiln

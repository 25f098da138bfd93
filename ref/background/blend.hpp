// The five blends as one formula with five sets of weights, for pixels and for unrounded colours.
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

/// The result is S (source + sourceByBelowAlpha Da) + D (1 + belowBySourceAlpha Sa + product S).
struct BlendWeights {
    float source;
    float sourceByBelowAlpha;
    float belowBySourceAlpha;
    float product;
};

constexpr BlendWeights weightsOf(Blend blend) {
    switch (blend) {
    case Blend::alpha: return {1, 0, -1, 0};
    case Blend::additive: return {1, 0, 0, 0};
    case Blend::multiply: return {1, -1, -1, 1};
    case Blend::screen: return {1, 0, 0, -1};
    case Blend::erase: return {0, 0, -1, 0};
    }
    return {};
}

/// Blends the bytes that a shader wrote into the premultiplied pixels below them, which have the same size.
void blendPixels(ConstImageView shaded, const LayerMix& mix, ImageView below);

/// The same for a shader's output that is clamped but never rounded.
FloatColour blendColour(const FloatColour& shaded, const LayerMix& mix, const FloatColour& below);

}  // namespace kiln

// The blend of one pixel, or of a vector of them. Built on the lanes of ref/math/lanes.hpp.

/// Premultiplied, where 1 is 255.
struct Channels {
    Floats r, g, b, a;
};

KILN_LANES Channels blendChannels(const Channels& shaded, const LayerMix& mix, const BlendWeights& weights,
                                  const Channels& below) {
    const Floats sourceAlpha = shaded.a * mix.opacity;
    const Floats colourScale = mix.premultiplied ? Floats(mix.opacity) : sourceAlpha;
    const Floats sourceWeight = weights.source + weights.sourceByBelowAlpha * below.a;
    const Floats belowWeight = 1.0F + weights.belowBySourceAlpha * sourceAlpha;
    const Channels source{shaded.r * colourScale, shaded.g * colourScale, shaded.b * colourScale, sourceAlpha};
    return {source.r * sourceWeight + below.r * (belowWeight + weights.product * source.r),
            source.g * sourceWeight + below.g * (belowWeight + weights.product * source.g),
            source.b * sourceWeight + below.b * (belowWeight + weights.product * source.b),
            source.a * sourceWeight + below.a * (belowWeight + weights.product * source.a)};
}

#include <algorithm>

#include "ref/background/blend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ref/background/blend_kernels.cpp"
#include <hwy/foreach_target.h>

#include "ref/math/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kiln::HWY_NAMESPACE {
namespace {

#include "ref/background/blend_formula.inc"

KILN_LANES Channels unpackPixels(Words pixels) {
    constexpr float perLevel = 1.0F / 255;
    return {signedToFloat(pixels & 0xffU) * perLevel, signedToFloat(pixels >> 8 & 0xffU) * perLevel,
            signedToFloat(pixels >> 16 & 0xffU) * perLevel, signedToFloat(pixels >> 24) * perLevel};
}

KILN_LANES Words packPixels(const Channels& colour) {
    return floatToByte(colour.r) | floatToByte(colour.g) << 8 | floatToByte(colour.b) << 16 |
           floatToByte(colour.a) << 24;
}

/// The two shortcuts give the bytes that the formula would, so the vector's width never shows.
KILN_LANES void blendVector(const Rgba* shaded, const LayerMix& mix, const BlendWeights& weights, bool opaqueCovers,
                            Rgba* below) {
    auto* const belowWords = reinterpret_cast<std::uint32_t*>(below);
    const Words source = loadWords(reinterpret_cast<const std::uint32_t*>(shaded));
    if (!anyOf(!(source == 0U))) return;
    if (opaqueCovers && !anyOf(lessUnsigned(source, 0xff000000U))) return storeWords(source, belowWords);
    storeWords(packPixels(blendChannels(unpackPixels(source), mix, weights, unpackPixels(loadWords(belowWords)))),
               belowWords);
}

void blendRows(ConstImageView shaded, LayerMix mix, ImageView below) {
    const BlendWeights weights = weightsOf(mix.blend);
    const bool opaqueCovers = mix.blend == Blend::alpha && mix.opacity == 1;
    const int rest = below.width % laneCount;
    const int whole = below.width - rest;
    for (int y = 0; y < below.height; ++y) {
        const Rgba* const from = shaded.row(y).data();
        Rgba* const to = below.row(y).data();
        for (int x = 0; x < whole; x += laneCount) blendVector(from + x, mix, weights, opaqueCovers, to + x);
        if (rest == 0) continue;
        Rgba lastShaded[laneCount];
        Rgba lastBelow[laneCount];
        std::copy_n(from + whole, rest, lastShaded);
        std::copy_n(to + whole, rest, lastBelow);
        blendVector(lastShaded, mix, weights, opaqueCovers, lastBelow);
        std::copy_n(lastBelow, rest, to + whole);
    }
}

}  // namespace
}  // namespace kiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln {

HWY_EXPORT(blendRows);

void blendPixels(ConstImageView shaded, const LayerMix& mix, ImageView below) {
    HWY_DYNAMIC_DISPATCH(blendRows)(shaded, mix, below);
}

}  // namespace kiln
#endif

#include "ref/background/blend.hpp"

#include "ref/math/lanes.hpp"

namespace kiln {
namespace scalar {
namespace {

#define KILN_LANES inline
#include "ref/background/blend_formula.inc"
#undef KILN_LANES

}  // namespace
}  // namespace scalar

FloatColour blendColour(const FloatColour& shaded, const LayerMix& mix, const FloatColour& below) {
    using scalar::saturate;
    const scalar::Channels result =
        scalar::blendChannels({saturate(shaded[0]), saturate(shaded[1]), saturate(shaded[2]), saturate(shaded[3])}, mix,
                              {below[0], below[1], below[2], below[3]});
    return {saturate(result.r), saturate(result.g), saturate(result.b), saturate(result.a)};
}

}  // namespace kiln

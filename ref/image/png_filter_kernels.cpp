#include "ref/image/png_filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ref/image/png_filter_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kiln::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Bytes>
HWY_INLINE Bytes byteDistance(Bytes x, Bytes y) {
    return hn::Sub(hn::Max(x, y), hn::Min(x, y));
}

template <class Bytes>
HWY_INLINE auto atMost(Bytes x, Bytes y) {
    return hn::Eq(hn::Min(x, y), x);
}

/// Whichever neighbour is nearest to `left + up - corner`, preferred in that order, with no value wider than a byte.
template <class Bytes>
HWY_INLINE Bytes paethPrediction(Bytes left, Bytes up, Bytes corner) {
    const Bytes leftError = byteDistance(up, corner);
    const Bytes upError = byteDistance(left, corner);
    // The corner's error is the difference of these when it lies between the two, and else their sum, which may
    // saturate because it is only compared with its own terms.
    const auto cornerIsBetween = hn::Xor(atMost(corner, left), atMost(corner, up));
    const Bytes cornerError =
        hn::IfThenElse(cornerIsBetween, byteDistance(leftError, upError), hn::SaturatedAdd(leftError, upError));
    const Bytes nearer = hn::IfThenElse(atMost(leftError, upError), left, up);
    return hn::IfThenElse(atMost(hn::Min(leftError, upError), cornerError), nearer, corner);
}

/// Filters whole vectors from byte `x` on, and returns where it stopped.
template <class Tag>
HWY_INLINE std::size_t filterVectors(Tag tag, const std::uint8_t* row, const std::uint8_t* above, std::size_t x,
                                     std::size_t count, std::uint8_t* filtered) {
    for (; x + hn::Lanes(tag) <= count; x += hn::Lanes(tag)) {
        const auto prediction = paethPrediction(hn::LoadU(tag, row + x - sizeof(Rgba)), hn::LoadU(tag, above + x),
                                                hn::LoadU(tag, above + x - sizeof(Rgba)));
        hn::StoreU(hn::Sub(hn::LoadU(tag, row + x), prediction), tag, filtered + x);
    }
    return x;
}

void paethFilterBytes(const std::uint8_t* row, const std::uint8_t* above, std::size_t count, std::uint8_t* filtered) {
    for (std::size_t x = 0; x < sizeof(Rgba); ++x) filtered[x] = static_cast<std::uint8_t>(row[x] - above[x]);
    const std::size_t rest = filterVectors(hn::ScalableTag<std::uint8_t>(), row, above, sizeof(Rgba), count, filtered);
    filterVectors(hn::CappedTag<std::uint8_t, sizeof(Rgba)>(), row, above, rest, count, filtered);
}

}  // namespace
}  // namespace kiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln {

HWY_EXPORT(paethFilterBytes);

void paethFilter(std::span<const Rgba> row, std::span<const Rgba> above, std::uint8_t* filtered) {
    const auto bytesOf = [](std::span<const Rgba> pixels) {
        return reinterpret_cast<const std::uint8_t*>(pixels.data());
    };
    HWY_DYNAMIC_DISPATCH(paethFilterBytes)(bytesOf(row), bytesOf(above), row.size_bytes(), filtered);
}

}  // namespace kiln
#endif

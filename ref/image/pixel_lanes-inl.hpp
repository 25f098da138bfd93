// What the pixel kernels share. A kernel file includes it once for each vector target, hence the toggled guard.
#if defined(KILN_PIXEL_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef KILN_PIXEL_LANES
#undef KILN_PIXEL_LANES
#else
#define KILN_PIXEL_LANES
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstddef>
#include <cstdint>

#include "ref/image/image.hpp"

HWY_BEFORE_NAMESPACE();
namespace kiln::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(std::endian::native == std::endian::little, "alpha is taken to be the top byte of a lane");

HWY_INLINE std::uint32_t* asLanes(Rgba* pixels) { return reinterpret_cast<std::uint32_t*>(pixels); }
HWY_INLINE const std::uint32_t* asLanes(const Rgba* pixels) { return reinterpret_cast<const std::uint32_t*>(pixels); }

/// Calls `body(tag, index)` on whole vectors, and then on narrower ones, so that nothing past `count` is touched.
template <class Body>
HWY_INLINE void forEachVector(std::size_t count, const Body& body) {
    const hn::ScalableTag<std::uint32_t> whole;
    const hn::CappedTag<std::uint32_t, 4> four;
    std::size_t i = 0;
    for (; i + hn::Lanes(whole) <= count; i += hn::Lanes(whole)) body(whole, i);
    for (; i + hn::Lanes(four) <= count; i += hn::Lanes(four)) body(four, i);
    for (; i < count; ++i) body(hn::CappedTag<std::uint32_t, 1>(), i);
}

template <class D>
HWY_INLINE bool allEqual(D d, hn::Vec<D> lanes, std::uint32_t value) {
    return hn::AllTrue(d, lanes == hn::Set(d, value));
}

/// Red and blue, each in the low byte of half a lane.
template <class D>
HWY_INLINE hn::Vec<D> evenChannels(D d, hn::Vec<D> pixels) {
    return pixels & hn::Set(d, 0x00ff00ff);
}

/// Green and alpha, in the same places.
template <class D>
HWY_INLINE hn::Vec<D> oddChannels(D d, hn::Vec<D> pixels) {
    return evenChannels(d, hn::ShiftRight<8>(pixels));
}

/// Pixels from the high byte of each half of `even` and `odd`.
template <class D>
HWY_INLINE hn::Vec<D> interleaveHighBytes(D d, hn::Vec<D> even, hn::Vec<D> odd) {
    return oddChannels(d, even) | (odd & hn::Set(d, 0xff00ff00));
}

}  // namespace kiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

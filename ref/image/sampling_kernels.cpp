#include <algorithm>

#include "ref/image/sampling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ref/image/sampling_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "ref/image/pixel_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kiln::HWY_NAMESPACE {
namespace {

/// `a + (b - a) weight / 256` in every channel, rounded to nearest. A borrow between the halves of a lane is paid
/// back by the sum, since each half ends up between 0 and 65,535.
template <class D, class V = hn::Vec<D>>
HWY_INLINE V mixed(D d, V a, V b, V weight) {
    const auto mix = [&](V from, V to)
                         HWY_ATTR { return hn::ShiftLeft<8>(from) + (to - from) * weight + hn::Set(d, 0x00800080); };
    return interleaveHighBytes(d, mix(evenChannels(d, a), evenChannels(d, b)),
                               mix(oddChannels(d, a), oddChannels(d, b)));
}

template <class D>
HWY_INLINE hn::Vec<D> positions(D d, std::uint32_t start, std::uint32_t step, std::size_t first) {
    return hn::Set(d, start) + hn::Iota(d, static_cast<std::uint32_t>(first)) * hn::Set(d, step);
}

/// `column` and `row` count from 1.
template <class D, class V = hn::Vec<D>>
HWY_INLINE V texels(D d, const ConstImageView& sprite, SpriteEdge edge, V column, V row) {
    const V one = hn::Set(d, 1);
    const V x = hn::Min(hn::Max(column, one), hn::Set(d, sprite.width));
    const V y = hn::Min(hn::Max(row, one), hn::Set(d, sprite.height));
    const V index = (y - one) * hn::Set(d, static_cast<std::uint32_t>(sprite.stride)) + x - one;
    const V found = hn::GatherIndex(d, asLanes(sprite.pixels), hn::BitCast(hn::RebindToSigned<D>(), index));
    return edge == SpriteEdge::clamp ? found : hn::IfThenElseZero(hn::And(x == column, y == row), found);
}

void sampleNearest(ConstImageView sprite, SampleLine line, std::span<Rgba> samples) {
    forEachVector(samples.size(), [=](auto d, std::size_t i) HWY_ATTR {
        const auto column = hn::ShiftRightSame(positions(d, line.u, line.stepU, i), line.fractionBits);
        const auto row = hn::ShiftRightSame(positions(d, line.v, line.stepV, i), line.fractionBits);
        hn::StoreU(texels(d, sprite, SpriteEdge::clamp, column, row), d, asLanes(samples.data()) + i);
    });
}

void sampleBilinear(ConstImageView sprite, SampleLine line, SpriteEdge edge, std::span<Rgba> samples) {
    // From the corners of texels to their centres, and half a step of the weight so that it is rounded.
    const int dropped = line.fractionBits - 8;
    const std::uint32_t shift = (1U << (dropped - 1)) - (128U << dropped);
    forEachVector(samples.size(), [=](auto d, std::size_t i) HWY_ATTR {
        const auto u = hn::ShiftRightSame(positions(d, line.u + shift, line.stepU, i), dropped);
        const auto v = hn::ShiftRightSame(positions(d, line.v + shift, line.stepV, i), dropped);
        const auto one = hn::Set(d, 1);
        const auto lowByte = hn::Set(d, 255);
        const auto row = hn::ShiftRight<8>(v);
        const auto between = [&](auto column) HWY_ATTR {
            return mixed(d, texels(d, sprite, edge, column, row), texels(d, sprite, edge, column, row + one),
                         v & lowByte);
        };
        const auto column = hn::ShiftRight<8>(u);
        hn::StoreU(mixed(d, between(column), between(column + one), u & lowByte), d, asLanes(samples.data()) + i);
    });
}

}  // namespace
}  // namespace kiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln {

HWY_EXPORT(sampleNearest);
HWY_EXPORT(sampleBilinear);

void sampleLine(ConstImageView sprite, const SampleLine& line, SpriteFilter filter, SpriteEdge edge,
                std::span<Rgba> samples) {
    if (filter == SpriteFilter::nearest) return HWY_DYNAMIC_DISPATCH(sampleNearest)(sprite, line, samples);
    HWY_DYNAMIC_DISPATCH(sampleBilinear)(sprite, line, edge, samples);
}

}  // namespace kiln
#endif

#include <algorithm>
#include <cstdlib>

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

/// The texels at `index`, and those to their right. A gather costs by the element, so each pair is fetched as one.
template <class D, class V = hn::Vec<D>>
HWY_INLINE void gatherPairs(D d, const Rgba* pixels, V index, V& left, V& right) {
    const hn::Repartition<std::uint64_t, D> pairs;
    const auto lowHalf = hn::Set(pairs, 0xffffffff);
    const auto gather = [&](auto at) HWY_ATTR {
        const auto bytes = hn::BitCast(hn::RebindToSigned<decltype(pairs)>(), hn::ShiftLeft<2>(at));
        return hn::GatherOffset(pairs, reinterpret_cast<const std::uint64_t*>(pixels), bytes);
    };
    const auto even = gather(hn::BitCast(pairs, index) & lowHalf);
    const auto odd = gather(hn::ShiftRight<32>(hn::BitCast(pairs, index)));
    left = hn::BitCast(d, (even & lowHalf) | hn::ShiftLeft<32>(odd));
    right = hn::BitCast(d, hn::ShiftRight<32>(even) | hn::AndNot(lowHalf, odd));
}

/// For samples whose four texels all lie in the sprite. `column` and `row` count from 0.
template <class D, class V = hn::Vec<D>>
HWY_INLINE V innerSamples(D d, const ConstImageView& sprite, V column, V row, V across, V down) {
    const V index = row * hn::Set(d, static_cast<std::uint32_t>(sprite.stride)) + column;
    V upperLeft;
    V upperRight;
    V lowerLeft;
    V lowerRight;
    gatherPairs(d, sprite.pixels, index, upperLeft, upperRight);
    gatherPairs(d, sprite.pixels + sprite.stride, index, lowerLeft, lowerRight);
    if (allEqual(d, (upperLeft ^ upperRight) | (lowerLeft ^ lowerRight) | (upperLeft ^ lowerLeft), 0)) return upperLeft;
    return mixed(d, mixed(d, upperLeft, lowerLeft, down), mixed(d, upperRight, lowerRight, down), across);
}

/// Any line, by gathering four texels for each sample. Its positions count from the centres of texels.
void gatherBilinear(ConstImageView sprite, SampleLine line, SpriteEdge edge, std::span<Rgba> samples) {
    const int dropped = line.fractionBits - 8;
    forEachVector(samples.size(), [=](auto d, std::size_t i) HWY_ATTR {
        const auto u = hn::ShiftRightSame(positions(d, line.u, line.stepU, i), dropped);
        const auto v = hn::ShiftRightSame(positions(d, line.v, line.stepV, i), dropped);
        const auto one = hn::Set(d, 1);
        const auto lowByte = hn::Set(d, 255);
        const auto row = hn::ShiftRight<8>(v);
        const auto column = hn::ShiftRight<8>(u);
        if constexpr (hn::MaxLanes(decltype(d)()) > 1) {
            // Column and row 0 wrap round, and fail these too.
            const auto inner =
                hn::And(column - one < hn::Set(d, sprite.width - 1), row - one < hn::Set(d, sprite.height - 1));
            if (hn::AllTrue(d, inner)) {
                return hn::StoreU(innerSamples(d, sprite, column - one, row - one, u & lowByte, v & lowByte), d,
                                  asLanes(samples.data()) + i);
            }
        }
        const auto between = [&](auto x) HWY_ATTR {
            return mixed(d, texels(d, sprite, edge, x, row), texels(d, sprite, edge, x, row + one), v & lowByte);
        };
        hn::StoreU(mixed(d, between(column), between(column + one), u & lowByte), d, asLanes(samples.data()) + i);
    });
}

/// Writes the columns from `first` to `last` of a level line's two rows, mixed. Columns count from 1. `first` may be
/// 0, and `last` may be past the right side.
void mixRows(ConstImageView sprite, SampleLine line, SpriteEdge edge, int first, int last, std::uint32_t* columns) {
    const int row = static_cast<int>(line.v >> line.fractionBits);
    const std::uint32_t weight = line.v >> (line.fractionBits - 8) & 255;
    const int begin = std::max(first, 1);
    const int end = std::min(last, sprite.width) + 1;
    const auto start = [&](int y) { return asLanes(&sprite.at(begin - 1, std::clamp(y, 1, sprite.height) - 1)); };
    const auto shown = [&](int y) { return (y >= 1 && y <= sprite.height) || edge == SpriteEdge::clamp ? ~0U : 0U; };
    forEachVector(end - begin,
                  [upper = start(row), lower = start(row + 1), upperShown = shown(row), lowerShown = shown(row + 1),
                   weight, inside = columns + (begin - first)](auto d, std::size_t i) HWY_ATTR {
                      hn::StoreU(mixed(d, hn::LoadU(d, upper + i) & hn::Set(d, upperShown),
                                       hn::LoadU(d, lower + i) & hn::Set(d, lowerShown), hn::Set(d, weight)),
                                 d, inside + i);
                  });
    const bool clamps = edge == SpriteEdge::clamp;
    if (first < begin) columns[0] = clamps ? columns[1] : 0;
    std::fill(columns + (end - first), columns + (last + 1 - first), clamps ? columns[end - 1 - first] : 0);
}

constexpr std::size_t levelRunSamples = 256;
constexpr int widestLevelStep = 2;

/// The same values as `gatherBilinear`, for a level line that steps by no more than `widestLevelStep` texels. Each
/// column is mixed once, and the columns of a vector lie close enough together to be loaded and shuffled.
void shuffleBilinear(ConstImageView sprite, SampleLine line, SpriteEdge edge, std::span<Rgba> samples) {
    const auto columnOf = [=](std::size_t i) {
        return static_cast<int>((line.u + static_cast<std::uint32_t>(i) * line.stepU) >> line.fractionBits);
    };
    const int first = std::min({columnOf(0), columnOf(samples.size() - 1), sprite.width});
    const int last = std::max(columnOf(0), columnOf(samples.size() - 1)) + 1;
    // Loads run past the last column, into lanes that are never picked.
    constexpr std::size_t overrun = 2 * HWY_LANES(std::uint32_t);
    std::uint32_t buffer[widestLevelStep * levelRunSamples + 3 + overrun];
    std::uint32_t* const columns = buffer;
    mixRows(sprite, line, edge, first, last, columns);
    std::fill_n(columns + (last - first) + 1, overrun, 0);

    forEachVector(samples.size(), [=](auto d, std::size_t i) HWY_ATTR {
        const auto lanes = static_cast<std::uint32_t>(hn::Lanes(d));
        const int leftmost = std::min(columnOf(i), columnOf(i + lanes - 1));
        const auto u = hn::ShiftRightSame(positions(d, line.u, line.stepU, i), line.fractionBits - 8);
        const auto offset = hn::ShiftRight<8>(u) - hn::Set(d, leftmost);
        const auto lane = offset & hn::Set(d, lanes - 1);
        const auto picked = [&](const std::uint32_t* from) HWY_ATTR {
            const auto order = hn::IndicesFromVec(d, lane);
            return hn::IfThenElse(offset == lane, hn::TableLookupLanes(hn::LoadU(d, from), order),
                                  hn::TableLookupLanes(hn::LoadU(d, from + lanes), order));
        };
        const std::uint32_t* from = columns + (leftmost - first);
        hn::StoreU(mixed(d, picked(from), picked(from + 1), u & hn::Set(d, 255)), d, asLanes(samples.data()) + i);
    });
}

void sampleBilinear(ConstImageView sprite, SampleLine line, SpriteEdge edge, std::span<Rgba> samples) {
    // From the corners of texels to their centres, and half a step of the weight so that it is rounded.
    const int dropped = line.fractionBits - 8;
    const std::uint32_t shift = (1U << (dropped - 1)) - (128U << dropped);
    line.u += shift;
    line.v += shift;
    const std::int64_t step = static_cast<std::int32_t>(line.stepU);
    if (line.stepV != 0 || std::abs(step) > std::int64_t{widestLevelStep} << line.fractionBits) {
        return gatherBilinear(sprite, line, edge, samples);
    }
    for (std::size_t done = 0; done < samples.size(); done += levelRunSamples) {
        shuffleBilinear(sprite, line, edge, samples.subspan(done, std::min(levelRunSamples, samples.size() - done)));
        line.u += static_cast<std::uint32_t>(levelRunSamples) * line.stepU;
    }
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

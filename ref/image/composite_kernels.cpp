// A lane is a whole pixel. Red and blue are multiplied together, and then green and alpha, each in half of the lane.
#include <bit>

#include "ref/image/composite.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ref/image/composite_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "ref/image/pixel_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kiln::HWY_NAMESPACE {
namespace {

/// Every channel times `weight` / 255, rounded to nearest.
template <class D, class V = hn::Vec<D>>
HWY_INLINE V weighted(D d, V pixels, V weight) {
    const auto scale = [&](V pair) HWY_ATTR {
        const V product = pair * weight + hn::Set(d, 0x00800080);
        return product + oddChannels(d, product);
    };
    return interleaveHighBytes(d, scale(evenChannels(d, pixels)), scale(oddChannels(d, pixels)));
}

template <class D, class V = hn::Vec<D>>
HWY_INLINE V saturatedSum(D d, V a, V b) {
#if HWY_TARGET == HWY_SCALAR
    const auto sum = [&](V first, V second) {
        const V carries = oddChannels(d, first + second);
        return hn::ShiftLeft<8>((first + second) | (hn::ShiftLeft<8>(carries) - carries)) & hn::Set(d, 0xff00ff00);
    };
    return interleaveHighBytes(d, sum(evenChannels(d, a), evenChannels(d, b)),
                               sum(oddChannels(d, a), oddChannels(d, b)));
#else
    const hn::Repartition<std::uint8_t, D> bytes;
    return hn::BitCast(d, hn::SaturatedAdd(hn::BitCast(bytes, a), hn::BitCast(bytes, b)));
#endif
}

/// `source` has been weighted by `coverage` already.
template <class D, class V = hn::Vec<D>>
HWY_INLINE V composited(D d, Composite mode, V source, V coverage, V target) {
    const auto alpha = [](V pixels) HWY_ATTR { return hn::ShiftRight<24>(pixels); };
    const auto rest = [&](V weight) HWY_ATTR { return weight ^ hn::Set(d, 255); };
    switch (mode) {
    case Composite::sourceOver: target = weighted(d, target, rest(alpha(source))); break;
    case Composite::destinationOver: source = weighted(d, source, rest(alpha(target))); break;
    case Composite::sourceIn:
        source = weighted(d, source, alpha(target));
        target = weighted(d, target, rest(coverage));
        break;
    case Composite::lighter: break;
    }
    return saturatedSum(d, source, target);
}

template <class D>
HWY_INLINE hn::Vec<D> loadCoverage(D d, const std::uint8_t* coverage) {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<std::uint8_t, D>(), coverage));
}

template <class D, class V = hn::Vec<D>>
HWY_INLINE V withColour(D d, V colour, V coverage, Composite mode, const std::uint32_t* pixels) {
    return composited(d, mode, weighted(d, colour, coverage), coverage, hn::LoadU(d, pixels));
}

/// For a span of at least one vector. Its first and last vectors nearly always hold an edge. The last is worked out
/// before the others, which it may overlap, so that there is no tail to take pixel by pixel.
template <class D>
HWY_INLINE void compositeColourVectors(D d, Rgba colour, const std::uint8_t* coverage, Composite mode,
                                       std::span<Rgba> target) {
    std::uint32_t* const pixels = asLanes(target.data());
    const bool opaque = mode == Composite::sourceOver && colour.a == 255;
    const auto source = hn::Set(d, std::bit_cast<std::uint32_t>(colour));
    const std::size_t last = target.size() - hn::Lanes(d);
    const auto lastPixels = withColour(d, source, loadCoverage(d, coverage + last), mode, pixels + last);
    hn::StoreU(withColour(d, source, loadCoverage(d, coverage), mode, pixels), d, pixels);
    for (std::size_t i = hn::Lanes(d); i < last; i += hn::Lanes(d)) {
        const auto weight = loadCoverage(d, coverage + i);
        if (opaque && allEqual(d, weight, 255)) {
            hn::StoreU(source, d, pixels + i);
        } else if (!allEqual(d, weight, 0)) {
            hn::StoreU(withColour(d, source, weight, mode, pixels + i), d, pixels + i);
        }
    }
    hn::StoreU(lastPixels, d, pixels + last);
}

void compositeColourSpan(Rgba colour, const std::uint8_t* coverage, Composite mode, std::span<Rgba> target) {
    const hn::ScalableTag<std::uint32_t> whole;
    const hn::CappedTag<std::uint32_t, 4> four;
    if (target.size() >= hn::Lanes(whole)) return compositeColourVectors(whole, colour, coverage, mode, target);
    if (target.size() >= hn::Lanes(four)) return compositeColourVectors(four, colour, coverage, mode, target);
    if (!target.empty()) compositeColourVectors(hn::CappedTag<std::uint32_t, 1>(), colour, coverage, mode, target);
}

void compositePixelSpan(const Rgba* sources, std::uint8_t opacity, const std::uint8_t* coverage, Composite mode,
                        std::span<Rgba> target) {
    std::uint32_t* const pixels = asLanes(target.data());
    forEachVector(target.size(), [=](auto d, std::size_t i) HWY_ATTR {
        auto source = hn::LoadU(d, asLanes(sources) + i);
        if (mode != Composite::sourceIn && allEqual(d, source, 0)) return;
        if (opacity != 255) source = weighted(d, source, hn::Set(d, opacity));
        auto weight = hn::Set(d, 255);
        if (coverage != nullptr) {
            weight = loadCoverage(d, coverage + i);
            source = weighted(d, source, weight);
        }
        hn::StoreU(composited(d, mode, source, weight, hn::LoadU(d, pixels + i)), d, pixels + i);
    });
}

}  // namespace
}  // namespace kiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln {

HWY_EXPORT(compositeColourSpan);
HWY_EXPORT(compositePixelSpan);

void compositeColour(Rgba colour, const std::uint8_t* coverage, Composite mode, std::span<Rgba> target) {
    HWY_DYNAMIC_DISPATCH(compositeColourSpan)(colour, coverage, mode, target);
}

void compositePixels(const Rgba* source, std::uint8_t opacity, const std::uint8_t* coverage, Composite mode,
                     std::span<Rgba> target) {
    HWY_DYNAMIC_DISPATCH(compositePixelSpan)(source, opacity, coverage, mode, target);
}

}  // namespace kiln
#endif

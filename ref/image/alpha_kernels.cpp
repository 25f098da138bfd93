#include "ref/image/alpha.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ref/image/alpha_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kiln::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// One pixel to a lane, with red in the low byte.
using PixelTag = hn::ScalableTag<std::int32_t>;
using Pixels = hn::Vec<PixelTag>;

template <int Shift>
HWY_INLINE Pixels channelOf(Pixels pixels) {
    return hn::And(hn::ShiftRight<Shift>(pixels), hn::Set(PixelTag(), 255));
}

struct Premultiply {
    static Rgba pixel(Rgba value) { return premultiplied(value); }

    static HWY_INLINE Pixels channel(Pixels colour, Pixels alpha) {
        const Pixels product = hn::Add(hn::Mul(colour, alpha), hn::Set(PixelTag(), 128));
        return hn::ShiftRight<8>(hn::Add(product, hn::ShiftRight<8>(product)));
    }
};

struct Unpremultiply {
    static Rgba pixel(Rgba value) { return unpremultiplied(value); }

    /// A quotient below 256 is whole or at least 1/255 from whole, so a float's rounding cannot change its floor.
    static HWY_INLINE Pixels channel(Pixels colour, Pixels alpha) {
        const PixelTag tag;
        const hn::RebindToFloat<PixelTag> floats;
        const Pixels dividend = hn::Add(hn::Sub(hn::ShiftLeft<8>(colour), colour), hn::ShiftRight<1>(alpha));
        const Pixels divisor = hn::Max(alpha, hn::Set(tag, 1));
        const auto quotient = hn::Div(hn::ConvertTo(floats, dividend), hn::ConvertTo(floats, divisor));
        return hn::IfThenZeroElse(hn::Eq(alpha, hn::Zero(tag)),
                                  hn::Min(hn::ConvertTo(tag, quotient), hn::Set(tag, 255)));
    }
};

template <class Conversion>
HWY_INLINE void convertRow(Rgba* row, std::size_t count) {
    const PixelTag tag;
    std::size_t x = 0;
    for (; x + hn::Lanes(tag) <= count; x += hn::Lanes(tag)) {
        auto* const words = reinterpret_cast<std::int32_t*>(row + x);
        const Pixels pixels = hn::LoadU(tag, words);
        const Pixels alpha = channelOf<24>(pixels);
        if (hn::AllTrue(tag, hn::Eq(alpha, hn::Set(tag, 255)))) continue;
        const Pixels red = Conversion::channel(channelOf<0>(pixels), alpha);
        const Pixels green = hn::ShiftLeft<8>(Conversion::channel(channelOf<8>(pixels), alpha));
        const Pixels blue = hn::ShiftLeft<16>(Conversion::channel(channelOf<16>(pixels), alpha));
        hn::StoreU(hn::Or(hn::Or(red, green), hn::Or(blue, hn::ShiftLeft<24>(alpha))), tag, words);
    }
    for (; x < count; ++x) row[x] = Conversion::pixel(row[x]);
}

void premultiplyRow(Rgba* row, std::size_t count) { convertRow<Premultiply>(row, count); }

void unpremultiplyRow(Rgba* row, std::size_t count) { convertRow<Unpremultiply>(row, count); }

bool rowHasColourAboveAlpha(const Rgba* row, std::size_t count) {
    const PixelTag tag;
    std::size_t x = 0;
    for (; x + hn::Lanes(tag) <= count; x += hn::Lanes(tag)) {
        const Pixels pixels = hn::LoadU(tag, reinterpret_cast<const std::int32_t*>(row + x));
        const Pixels brightest = hn::Max(hn::Max(channelOf<0>(pixels), channelOf<8>(pixels)), channelOf<16>(pixels));
        if (!hn::AllFalse(tag, hn::Gt(brightest, channelOf<24>(pixels)))) return true;
    }
    for (; x < count; ++x) {
        if (std::max({row[x].r, row[x].g, row[x].b}) > row[x].a) return true;
    }
    return false;
}

}  // namespace
}  // namespace kiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln {

HWY_EXPORT(premultiplyRow);
HWY_EXPORT(unpremultiplyRow);
HWY_EXPORT(rowHasColourAboveAlpha);

void premultiply(ImageView image) {
    for (int y = 0; y < image.height; ++y) HWY_DYNAMIC_DISPATCH(premultiplyRow)(image.row(y).data(), image.width);
}

void unpremultiply(ImageView image) {
    for (int y = 0; y < image.height; ++y) HWY_DYNAMIC_DISPATCH(unpremultiplyRow)(image.row(y).data(), image.width);
}

bool hasColourAboveAlpha(ConstImageView image) {
    for (int y = 0; y < image.height; ++y) {
        if (HWY_DYNAMIC_DISPATCH(rowHasColourAboveAlpha)(image.row(y).data(), image.width)) return true;
    }
    return false;
}

}  // namespace kiln
#endif

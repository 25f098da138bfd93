// Between straight colour, which is written and hashed, and premultiplied colour, which is drawn with and compared.
#pragma once

#include <algorithm>
#include <cstdint>

#include "ref/image/image.hpp"

namespace kiln {

/// `c a / 255`, rounded to nearest.
constexpr Rgba premultiplied(Rgba pixel) {
    const auto scale = [&](int channel) { return static_cast<std::uint8_t>((channel * pixel.a + 127) / 255); };
    return {scale(pixel.r), scale(pixel.g), scale(pixel.b), pixel.a};
}

/// `min(255, (255 c + a / 2) / a)`, and black where a is 0.
constexpr Rgba unpremultiplied(Rgba pixel) {
    if (pixel.a == 0) return {};
    const auto scale = [&](int channel) {
        return static_cast<std::uint8_t>(std::min(255, (255 * channel + pixel.a / 2) / pixel.a));
    };
    return {scale(pixel.r), scale(pixel.g), scale(pixel.b), pixel.a};
}

/// `premultiplied` for every pixel, in place and on the calling thread.
void premultiply(ImageView image);

/// `unpremultiplied` for every pixel, in place and on the calling thread.
void unpremultiply(ImageView image);

/// Whether a premultiplied image has colour that `unpremultiply` would lose.
bool hasColourAboveAlpha(ConstImageView image);

}  // namespace kiln

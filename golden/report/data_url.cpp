#include "golden/report/data_url.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "ref/image/png.hpp"

namespace kiln {

std::string pngDataUrl(ConstImageView image) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const std::string png = encodePng(image);
    std::string url = "data:image/png;base64,";
    for (std::size_t start = 0; start < png.size(); start += 3) {
        const std::size_t count = std::min<std::size_t>(3, png.size() - start);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < count; ++i) bits |= static_cast<std::uint8_t>(png[start + i]) << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) url += i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    return url;
}

}  // namespace kiln

// Holds the game's renderer to the golden that `bitkiln accept` made in this folder, and to the shader itself.
#include "water.hpp"

#include <cstring>
#include <golden/matchers.hpp>
#include <ref/shader/shade_file.hpp>

namespace {

constexpr const char* golden = "golden/images/background/water.png";

kiln::Image gameFrame(int size, float time) {
    kiln::Image frame(size, size);
    const std::span<std::byte> bytes = std::as_writable_bytes(frame.pixels());
    std::memcpy(bytes.data(), drawWater(size, time).data(), bytes.size());
    return frame;
}

/// A background's golden holds four frames of 128 pixels, two by two, a quarter of the loop apart.
kiln::Image gameSheet(float lag = 0) {
    kiln::Image sheet(256, 256);
    for (int frame = 0; frame < 4; ++frame) {
        const kiln::ImageView cell = sheet.view().part(frame % 2 * 128, frame / 2 * 128, 128, 128);
        kiln::copyPixels(gameFrame(128, frame / 4.0F + lag), cell);
    }
    return sheet;
}

TEST(Water, IsCloseToItsGolden) { EXPECT_THAT(gameSheet(), kiln::IsCloseToGolden(golden)); }

TEST(Water, IsNotWhenItRunsOneFrameLate) {
    EXPECT_THAT(gameSheet(1 / 16.0F), testing::Not(kiln::IsCloseToGolden(golden)));
}

TEST(Water, IsCloseToTheShaderAtAnySizeAndTime) {
    const kiln::Image reference =
        kiln::shadeFile("catalog/shaders/water.frag", {.width = 300, .height = 300, .time = 0.4F});
    const kiln::Comparison comparison = kiln::compareTolerantly(reference, gameFrame(300, 0.4F), {});
    EXPECT_TRUE(comparison.matches()) << comparison.message;
}

}  // namespace

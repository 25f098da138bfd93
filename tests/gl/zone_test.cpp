#include <random>

#include "gl/zone_renderer.hpp"
#include "tests/gl/support.hpp"

namespace kiln::gl {
namespace {

using GlZones = test::NeedsGl;

/// Far from the origin, wider than one GL tile, and with hubs on cell centres, so that boundaries run through centres.
Level wideLevel(unsigned seed) {
    std::mt19937 random(seed);
    const auto cells = [&](int count) { return 0.3 * static_cast<int>(random() % count); };
    constexpr double origin = 1e6;
    Level level{
        .layout = {.spokeHalfWidth = cells(8)}, .bounds = {origin, 0, origin + 0.3 * 2100, 0.3 * 40}, .cellSize = 0.3};
    for (int i = 0; i < 20; ++i) {
        level.layout.hubs.push_back({std::to_string(i), origin + 0.15 + cells(2200), 0.15 + cells(40), cells(30)});
        level.layout.spokes.push_back({i, static_cast<int>(random() % (i + 1))});
        level.illumination[std::to_string(i)] = random() % 3 == 0;
    }
    if (seed % 2 == 0) level.prefilterMargin = 0.4;
    return level;
}

TEST_F(GlZones, AgreeWithTheGridExceptWithinRoundingOfABoundary) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        const Level level = wideLevel(seed);
        const Image expected = kiln::openZoneRenderer(level, zoneValues)->frame(0);
        const Image actual = gl::openZoneRenderer(level, zoneValues)->frame(0);
        for (int row = 0; row < expected.height(); ++row) {
            for (int col = 0; col < expected.width(); ++col) {
                if (actual.at(col, row) == expected.at(col, row)) continue;
                ASSERT_TRUE(isWithinRoundingOfBoundary(level, col, row))
                    << "seed " << seed << " at " << col << ", " << row;
            }
        }
    }
}

TEST(ZoneRounding, ExcusesOnlyCentresOnABoundary) {
    const Level level{.layout = {.hubs = {{"a", 8, 8, 32}}}, .bounds = {0, 0, 160, 160}};
    EXPECT_TRUE(isWithinRoundingOfBoundary(level, 2, 0));
    EXPECT_FALSE(isWithinRoundingOfBoundary(level, 1, 0));
    EXPECT_FALSE(isWithinRoundingOfBoundary(level, 2, 1));
}

}  // namespace
}  // namespace kiln::gl

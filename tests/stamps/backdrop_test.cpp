// Placement, parallax and the camera.
#include <gtest/gtest.h>

#include <set>

#include "ref/stamps/backdrop_frame.hpp"

namespace kiln {
namespace {

BackdropLayer layerOf(std::string_view family) {
    return {
        .family = std::make_shared<StampFamily>(*findBuiltInFamily(family)), .tileSize = 128, .tint = rgb(0x4080c0)};
}

/// Blurred, turned, mirrored and see-through stamps that are larger than their tiles, and a misty ground.
Backdrop busyBackdrop(double parallax) {
    Backdrop backdrop{.layers = {layerOf("debris"), layerOf("plants_jungle"), layerOf("crystals")}};
    for (int seed = 0; BackdropLayer & layer : backdrop.layers) {
        layer.parallax = parallax;
        layer.density = 0.3;
        layer.blurPx = 4 - 2 * seed;
        layer.opacity = 0.6;
        layer.rotateDegrees = seed == 1 ? 0 : 180;
        layer.mirror = true;
        layer.seed = seed++;
    }
    backdrop.layers.back().ground = Ground{20, {200, 100, 0, 128}, 35};
    return backdrop;
}

Image viewOf(const Backdrop& backdrop, const BackdropView& view) {
    StampCache cache;
    return renderBackdrop(layOutBackdrop(backdrop, view, cache), view.width, view.height);
}

TEST(Backdrop, SlotsHaveTheGamesBlurs) {
    EXPECT_EQ(slotDefaults(Slot::back).blurPx, 4);
    EXPECT_EQ(slotDefaults(Slot::mid).blurPx, 2);
    EXPECT_EQ(slotDefaults(Slot::near).blurPx, 1);
    EXPECT_EQ(slotDefaults(Slot::fg).blurPx, 0.5);
}

TEST(Backdrop, ATileHoldsItsOwnStampsAtTheFamilysDensityAndSizes) {
    BackdropLayer layer = layerOf("asteroids_mid");
    layer.density = 0.45;
    layer.sizeScale = 2;
    int count = 0;
    for (int tx = -500; tx < 500; ++tx) {
        for (int i = 0; const PlacedStamp& stamp : stampsInTile(layer, tx, -7)) {
            ASSERT_EQ(std::floor(stamp.centre.x() / 128), tx);
            ASSERT_EQ(std::floor(stamp.centre.y() / 128), -7);
            ASSERT_TRUE(stamp.size >= 2 * 48 && stamp.size <= 2 * 110);
            ASSERT_EQ(stamp.variant, pickVariantIndex(*layer.family, tx, -7, i++));
            ASSERT_EQ(stamp.angle, 0);
            ++count;
        }
    }
    EXPECT_NEAR(count, 1000 * 3 * 0.45, 50);
}

TEST(Backdrop, ALayerMayKeepToSomeVariants) {
    BackdropLayer layer = layerOf("spires");
    layer.variants = {1, 5};
    std::set<int> picked;
    for (int tx = 0; tx < 20; ++tx) {
        for (const PlacedStamp& stamp : stampsInTile(layer, tx, 0)) picked.insert(stamp.variant);
    }
    EXPECT_EQ(picked, (std::set{1, 5}));
}

TEST(Backdrop, AnotherSeedPlacesStampsElsewhere) {
    BackdropLayer layer = layerOf("debris");
    const Vec2 before = stampsInTile(layer, 0, 0).at(0).centre;
    layer.seed = 1;
    EXPECT_NE(stampsInTile(layer, 0, 0).at(0).centre, before);
}

TEST(Backdrop, OverlappingViewsAgreeOnEverySharedPixel) {
    const Backdrop backdrop = busyBackdrop(1);
    for (const Vec2& centre : {Vec2(0, 0), Vec2(-1000.3, -77.7), Vec2(-99999999, 5.5)}) {
        const Image wide = viewOf(backdrop, {300, 200, 1, centre});
        const Image narrow = viewOf(backdrop, {41, 30, 1, centre + Vec2(-101, 13)});
        EXPECT_NE(narrow, Image(41, 30));
        EXPECT_EQ(narrow, Image(wide.view().part(150 - 101 - 20, 100 + 13 - 15, 41, 30))) << centre.x();
    }
}

TEST(Backdrop, ALayerMovesByItsParallaxTimesTheCamera) {
    EXPECT_EQ(viewOf(busyBackdrop(0.25), {64, 64, 1, {-400, 80}}), viewOf(busyBackdrop(1), {64, 64, 1, {-100, 20}}));
    EXPECT_EQ(viewOf(busyBackdrop(0), {64, 64, 1, {-400, 80}}), viewOf(busyBackdrop(1), {64, 64, 1, {0, 0}}));
}

TEST(Backdrop, StampsStandOnAGroundOrHangFromACeiling) {
    Backdrop backdrop{.layers = {layerOf("spires")}};
    backdrop.layers[0].sizeScale = 0.2;
    backdrop.layers[0].ground = Ground{0, rgb(0x4080c0)};
    const Image standing = viewOf(backdrop, {128, 128});
    backdrop.layers[0].ground->ceiling = true;
    const Image hanging = viewOf(backdrop, {128, 128});
    std::set<int> alphasJustAbove;
    for (int x = 0; x < 128; ++x) {
        ASSERT_EQ(standing.at(x, 0).a, 0);
        ASSERT_EQ(standing.at(x, 64), rgb(0x4080c0));
        alphasJustAbove.insert(standing.at(x, 60).a);
        for (int y = 0; y < 128; ++y) ASSERT_NEAR(hanging.at(x, 127 - y).a, standing.at(x, y).a, 2);
    }
    EXPECT_TRUE(alphasJustAbove.contains(0) && alphasJustAbove.contains(255));
}

TEST(Backdrop, ABackgroundRepeatsFromTheWorldsOrigin) {
    const auto tile = std::make_shared<Image>(5, 5, rgb(0));
    tile->at(0, 0) = rgb(0xffffff);
    const Image image = renderBackdrop({.layers = {layOutTiles(tile, 0.5, {20, 20, 1, {-206, 4}})}}, 20, 20);
    for (int i = 0; i < 400; ++i) {
        const bool atCorner = (i % 20 - 10 - 103) % 5 == 0 && (i / 20 - 10 + 2) % 5 == 0;
        ASSERT_EQ(image.at(i % 20, i / 20), rgb(atCorner ? 0xffffff : 0)) << i;
    }
}

TEST(Backdrop, TheCameraSpendsTheSameTimeOnEachLeg) {
    const Camera camera{.frameCount = 9, .path = {{0, 0}, {100, 0}, {100, -8}}};
    EXPECT_EQ(cameraAt(camera, 1), Vec2(25, 0));
    EXPECT_EQ(cameraAt(camera, 4), Vec2(100, 0));
    EXPECT_EQ(cameraAt(camera, 6.5), Vec2(100, -5));
    EXPECT_EQ(cameraAt(camera, 50), Vec2(100, -8));
}

}  // namespace
}  // namespace kiln

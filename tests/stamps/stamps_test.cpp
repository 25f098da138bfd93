// The game's rules for silhouette stamps: the families, their shapes, the bake, the cache and picking.
#include <gtest/gtest.h>

#include <atomic>
#include <map>
#include <set>

#include "ref/base/parallel.hpp"
#include "ref/image/blur.hpp"
#include "ref/raster/canvas.hpp"
#include "ref/stamps/families/buildings.hpp"
#include "ref/stamps/families/silhouette.hpp"
#include "ref/stamps/stamp.hpp"

namespace kiln::stamps {
namespace {

constexpr Rgba teal = rgb(0x20a0c0);

const StampFamily& familyNamed(std::string_view id) { return *findBuiltInFamily(id); }

/// The seeds of many more variants than a family ships.
std::vector<double> manySeeds() {
    std::vector<double> seeds(300);
    for (int index = 0; double& seed : seeds) seed = ++index * 0.1234;
    return seeds;
}

/// One variant: a square of 8 pixels in the middle of a canvas of 16. Counts how often it is drawn.
StampFamily squareFamily(std::atomic<int>& draws) {
    const auto draw = [&draws](double, double) {
        ++draws;
        return StampShape{Path::rect({4, 4, 8, 8})};
    };
    return {"square", {{16, draw}}};
}

/// How many pixels from the sides of its canvas a mask keeps.
int clearance(const Image& mask) {
    const int last = mask.width() - 1;
    int nearest = last;
    for (int y = 0; y <= last; ++y) {
        for (int x = 0; x <= last; ++x) {
            if (mask.at(x, y).a > 0) nearest = std::min({nearest, x, y, last - x, last - y});
        }
    }
    return nearest;
}

/// The share of what either covers that only one of them covers.
double unlikeness(const Image& a, const Image& b) {
    double apart = 0;
    double together = 0;
    for (const Rgba* other = b.pixels().data(); const Rgba& pixel : a.pixels()) {
        apart += std::abs(pixel.a - other->a);
        together += std::max(pixel.a, other++->a);
    }
    return apart / together;
}

/// Whether the outside can be reached from every pixel that is not solid.
bool hasNoHole(Image mask) {
    std::vector<std::pair<int, int>> frontier{{0, 0}};
    while (!frontier.empty()) {
        const auto [x, y] = frontier.back();
        frontier.pop_back();
        if (std::min(x, y) < 0 || std::max(x, y) >= mask.width() || mask.at(x, y).a == 255) continue;
        mask.at(x, y).a = 255;
        frontier.insert(frontier.end(), {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
    }
    return std::ranges::all_of(mask.pixels(), [](Rgba pixel) { return pixel.a > 127; });
}

TEST(Families, AreTheGamesThirteenAtItsBakeSizes) {
    const std::map<std::string, int> expected{{"asteroids_far", 48},  {"asteroids_mid", 96},    {"asteroids_near", 192},
                                              {"planets_far", 256},   {"ships_distant", 64},    {"buildings", 192},
                                              {"plants_jungle", 128}, {"crystals", 96},         {"debris", 64},
                                              {"spires", 128},        {"obsidian_shards", 128}, {"oil_platforms", 192},
                                              {"rig_beams", 128}};
    ASSERT_EQ(builtInFamilies().size(), expected.size());
    for (const auto& [id, bakeSize] : expected) {
        ASSERT_NE(findBuiltInFamily(id), nullptr) << id;
        for (const StampVariant& variant : familyNamed(id).variants) EXPECT_EQ(variant.bakeSize, bakeSize) << id;
    }
    EXPECT_EQ(findBuiltInFamily("asteroids"), nullptr);
}

TEST(Families, HaveSixteenBuildingsAndNineAsteroidsOfEachSize) {
    EXPECT_EQ(getFamilyInfo(familyNamed("buildings")).variantCount, 16);
    for (const char* id : {"asteroids_far", "asteroids_mid", "asteroids_near"}) {
        EXPECT_EQ(getFamilyInfo(familyNamed(id)).variantCount, 9);
    }
}

TEST(Families, InfoGivesTheCountTheBaseDensityAndTheWorldSizes) {
    const FamilyInfo info = getFamilyInfo({"own", std::vector<StampVariant>(3), 2.5, 10, 40});
    EXPECT_EQ(std::tuple(info.variantCount, info.baseDensity, info.minSize, info.maxSize),
              std::tuple(3, 2.5, 10.0, 40.0));
}

TEST(Families, TheIndexGivesEachVariantItsSeed) {
    std::vector<std::pair<double, double>> calls;
    const StampVariant spy{24, [&](double size, double seed) {
                               calls.emplace_back(size, seed);
                               return StampShape();
                           }};
    const StampFamily family{"spy", {spy, spy, spy}};
    bakeVariant(family, 0, {});
    bakeVariant(family, 2, {});
    EXPECT_EQ(calls, (std::vector<std::pair<double, double>>{{24, 0.1234}, {24, 3 * 0.1234}}));
}

TEST(Families, VariantsDifferAtAGlance) {
    for (const StampFamily& family : builtInFamilies()) {
        std::vector<Image> earlier;
        for (int index = 0; index < getFamilyInfo(family).variantCount; ++index) {
            const Image mask = stampMask(family, index, {.resolution = 48.0 / family.variants[index].bakeSize});
            for (const Image& other : earlier) EXPECT_GT(unlikeness(mask, other), 0.1) << family.id << " " << index;
            earlier.push_back(mask);
        }
    }
}

TEST(Families, NoShapeOfAnySeedComesWithinTwoPixelsOfTheEdge) {
    for (const StampFamily& family : builtInFamilies()) {
        const StampVariant& variant = family.variants.front();
        for (int index = 0; index < 24; ++index) {
            const Rect bounds = variant.draw(variant.bakeSize, (index + 1) * 0.1234).path.controlBounds();
            ASSERT_GE(std::min(bounds.x, bounds.y), 2) << family.id << " " << index;
            ASSERT_LE(std::max(bounds.right(), bounds.bottom()), variant.bakeSize - 2) << family.id << " " << index;
        }
    }
}

TEST(Families, TheHaloOfEachSlotsBlurEndsWithinThePadding) {
    for (const StampFamily& family : builtInFamilies()) {
        for (const double blurPx : {0.5, 1.0, 2.0, 4.0}) {
            EXPECT_GE(clearance(bakeVariant(family, 0, {teal, blurPx})), 1) << family.id << " " << blurPx;
        }
    }
}

TEST(Families, SolidThingsHaveNoCratersWindowsOrDots) {
    for (const char* id : {"asteroids_far", "asteroids_mid", "asteroids_near", "ships_distant", "debris", "crystals"}) {
        for (int index = 0; index < getFamilyInfo(familyNamed(id)).variantCount; ++index) {
            EXPECT_TRUE(hasNoHole(stampMask(familyNamed(id), index, {}))) << id << " " << index;
        }
    }
}

TEST(Families, OnlyRigBeamsHaveAGradientAndItFadesDownwards) {
    for (const StampFamily& family : builtInFamilies()) {
        for (int index = 0; index < getFamilyInfo(family).variantCount; ++index) {
            EXPECT_EQ(variantShape(family, index).fade.has_value(), family.id == "rig_beams") << family.id;
        }
    }
    const Image beam = stampMask(familyNamed("rig_beams"), 0, {});
    EXPECT_EQ(beam.at(64, 50).a, 255);
    for (int y = 70; y < 123; ++y) ASSERT_LT(beam.at(64, y + 1).a, beam.at(64, y).a) << y;
    EXPECT_LE(beam.at(64, 123).a, 3);
}

TEST(Families, AnOilPlatformIsADeckInARingWithArmsOutside) {
    const Image platform = stampMask(familyNamed("oil_platforms"), 0, {});
    EXPECT_EQ(platform.at(96, 96).a, 255);
    EXPECT_FALSE(hasNoHole(platform));
}

TEST(Asteroid, RollsStayInTheGamesRangesAndReachTheirEnds) {
    std::set<double> stretches;
    std::set<double> noises;
    std::set<double> rotations;
    std::set<double> phasesAndAmplitudes;
    std::set<std::size_t> sides;
    for (const double seed : manySeeds()) {
        const AsteroidPlan plan = planAsteroid({"test", seed});
        stretches.insert(plan.stretch);
        rotations.insert(plan.rotation);
        sides.insert(plan.noise.size());
        noises.insert(plan.noise.begin(), plan.noise.end());
        ASSERT_EQ(plan.wobbles[0].cycles, 3);
        ASSERT_EQ(plan.wobbles[1].cycles, 5);
        for (const auto& wobble : plan.wobbles) phasesAndAmplitudes.insert({wobble.phase, wobble.amplitude});
    }
    EXPECT_NEAR(*stretches.begin(), 0.555, 0.005);
    EXPECT_NEAR(*stretches.rbegin(), 1.545, 0.005);
    EXPECT_NEAR(*noises.begin(), -0.0595, 0.0005);
    EXPECT_NEAR(*noises.rbegin(), 0.0595, 0.0005);
    EXPECT_EQ(sides, (std::set<std::size_t>{22, 23, 24, 25, 26, 27, 28, 29, 30}));
    EXPECT_EQ(rotations.size(), 300U);
    EXPECT_EQ(phasesAndAmplitudes.size(), 1200U);
}

TEST(Asteroid, IsStretchedAndThenTurned) {
    const Rect bounds =
        drawSmoothAsteroid({.stretch = 1.5, .rotation = math::pi / 2, .noise = std::vector(24, 0.0)}).controlBounds();
    EXPECT_NEAR(bounds.width, 2, 0.02);
    EXPECT_NEAR(bounds.height, 3, 0.02);
}

TEST(Primitives, AJaggedPolygonHasStraightSidesAndUnevenCorners) {
    const Path path = drawJaggedPolygon(Dice(1), 12, 0.5);
    ASSERT_EQ(path.points().size(), 12U);
    std::set<double> radii;
    for (const Vec2& corner : path.points()) radii.insert(corner.norm());
    EXPECT_GE(*radii.begin(), 0.5);
    EXPECT_LE(*radii.rbegin(), 1);
    EXPECT_GT(*radii.rbegin() - *radii.begin(), 0.25);
}

TEST(Primitives, ALeafIsAsWideAsAskedAndPointedAtBothEnds) {
    Image leaf(64, 64);
    Canvas(leaf.view()).fill(drawLeaf({2, 32}, {62, 32}, 20, 0), {});
    const auto widthAt = [&](int x) {
        double levels = 0;
        for (int y = 0; y < 64; ++y) levels += leaf.at(x, y).a;
        return levels / 255;
    };
    EXPECT_NEAR(widthAt(28), 20, 0.5);
    EXPECT_LT(std::max(widthAt(2), widthAt(61)), 1.5);
}

TEST(Building, HasUpToThreePipesAndTwoGreeblesAndRollsItsMastAndCapApart) {
    std::set<std::size_t> pipes;
    std::set<std::size_t> greebles;
    std::set<std::pair<bool, bool>> mastAndCap;
    std::set<bool> greebleIsOnTheRoof;
    for (const double seed : manySeeds()) {
        const BuildingPlan plan = planBuilding(192, seed);
        pipes.insert(plan.pipes.size());
        greebles.insert(plan.greebles.size());
        mastAndCap.emplace(plan.mast.empty(), plan.roofCap.empty());
        for (const auto& greeble : plan.greebles) greebleIsOnTheRoof.insert(greeble.box.y < plan.body.y);
    }
    EXPECT_EQ(pipes, (std::set<std::size_t>{0, 1, 2, 3}));
    EXPECT_EQ(greebles, (std::set<std::size_t>{0, 1, 2}));
    EXPECT_EQ(mastAndCap.size(), 4U);
    EXPECT_EQ(greebleIsOnTheRoof.size(), 2U);
}

TEST(Building, AShaftRunsFromTheWallToTheInnerEdgeOfItsCap) {
    std::set<bool> sides;
    for (const double seed : manySeeds()) {
        const BuildingPlan plan = planBuilding(192, seed);
        for (const auto& [shaft, cap] : plan.pipes) {
            const bool onLeft = *sides.insert(cap.x < plan.body.x).first;
            ASSERT_EQ(shaft.x, onLeft ? cap.right() : plan.body.right());
            ASSERT_EQ(shaft.right(), onLeft ? plan.body.x : cap.x);
            ASSERT_GT(cap.height, shaft.height);
        }
    }
    EXPECT_EQ(sides.size(), 2U);
}

TEST(Building, PartsThatWouldReachTheEdgeAreClampedTwoPixelsShort) {
    // On so small a canvas many of them would.
    double nearest = 24;
    for (const double seed : manySeeds()) {
        const Rect bounds = familyNamed("buildings").variants[0].draw(24, seed).path.controlBounds();
        nearest = std::min({nearest, bounds.x, bounds.y, 24 - bounds.right(), 24 - bounds.bottom()});
    }
    EXPECT_EQ(nearest, 2);
}

TEST(Bake, PadsEachSideByTwiceTheBlurRoundedUp) {
    for (const auto& [blurPx, side] : {std::pair(0.0, 48), {0.1, 50}, {0.5, 50}, {1.25, 54}, {4.0, 64}}) {
        const Image stamp = bakeVariant(familyNamed("asteroids_far"), 0, {teal, blurPx});
        EXPECT_EQ(stamp.width(), side);
        EXPECT_EQ(stamp.height(), side);
    }
}

TEST(Bake, DrawsInBlackThenTintsThenBlurs) {
    std::atomic<int> draws;
    const StampFamily family = squareFamily(draws);
    const auto square = [](Rgba colour) {
        Image image(24, 24);
        copyPixels(Image(8, 8, colour), image.view().part(8, 8, 8, 8));
        return image;
    };
    EXPECT_EQ(stampMask(family, 0, {teal, 2}), square({0, 0, 0, 255}));
    Image expected = square(teal);
    gaussianBlur(expected.view(), 2);
    EXPECT_EQ(bakeVariant(family, 0, {teal, 2}), expected);
}

TEST(Bake, AnOutlineWidensTheShapeInItsOwnColour) {
    const auto draw = [](double, double) { return StampShape{.path = Path::rect({4, 4, 8, 8}), .outlinePx = 2}; };
    const Image stamp = bakeVariant({"outlined", {{16, draw}}}, 0, {teal});
    for (int x = 0; x < 16; ++x) EXPECT_EQ(stamp.at(x, 8), x >= 3 && x < 13 ? teal : Rgba()) << x;
}

TEST(Bake, EveryStampIsOneFlatColour) {
    for (const StampFamily& family : builtInFamilies()) {
        const Image stamp = bakeVariant(family, 1, {rgb(0xff0080), 1});
        EXPECT_TRUE(std::ranges::all_of(stamp.pixels(), [](Rgba pixel) {
            return pixel.r == pixel.a && pixel.g == 0 && std::abs(2 * pixel.b - pixel.a) <= 3;
        })) << family.id;
    }
}

TEST(Cache, TheKeyIsFamilyIndexTintAndBlur) {
    const StampFamily& debris = familyNamed("debris");
    EXPECT_EQ(stampCacheKey(debris, 3, {teal, 2}), "debris:3:#20a0c0:2");
    EXPECT_EQ(stampCacheKey(debris, 0, {{1, 2, 3, 4}, 0.5, 2}), "debris:0:#01020304:0.5@2x");
}

TEST(Cache, BakesOnFirstUseAndKeepsOldTintsUntilItIsDisposed) {
    std::atomic<int> draws = 0;
    const StampFamily family = squareFamily(draws);
    StampCache cache;
    const auto first = cache.getStampCanvas(family, 0, {teal, 1});
    EXPECT_EQ(cache.getStampCanvas(family, 0, {teal, 1}), first);
    cache.getStampCanvas(family, 0, {rgb(0xff0000), 1});
    cache.getStampCanvas(family, 0, {teal, 2});
    EXPECT_EQ(cache.size(), 3U);
    EXPECT_EQ(draws, 3);

    cache.dispose();
    EXPECT_EQ(cache.size(), 0U);
    const auto again = cache.getStampCanvas(family, 0, {teal, 1});
    EXPECT_NE(again, first);
    EXPECT_EQ(*again, *first);
}

TEST(Cache, ThreadsThatAskTogetherShareOneBake) {
    std::atomic<int> draws = 0;
    const StampFamily family = squareFamily(draws);
    StampCache cache;
    std::vector<std::shared_ptr<const Image>> stamps(400);
    withThreads(8, [&] {
        parallelFor(400, [&](int i) { stamps[i] = cache.getStampCanvas(family, 0, {teal, 20.0 + i % 4}); });
    });
    EXPECT_EQ(draws, 4);
    EXPECT_EQ(std::set(stamps.begin(), stamps.end()).size(), 4U);
}

TEST(Picking, Hash3iEqualsItsJavaScriptFormAlsoBelowZero) {
    EXPECT_EQ(hash3i(0, 0, 0), 1680814304U);
    EXPECT_EQ(hash3i(1, 2, 3), 3299047535U);
    EXPECT_EQ(hash3i(-1, -2147483648LL, 4294967301LL), 1682244889U);
}

TEST(Picking, FollowsTheGamesFormulaAndIsEven) {
    std::vector<int> counts(9);
    for (int n = 0; n < 9000; ++n) {
        const int tx = n % 30 - 15;
        const int ty = n / 30 % 30 - 15;
        const int i = n / 900;
        const int picked = pickVariantIndex(familyNamed("asteroids_mid"), tx, ty, i);
        ASSERT_EQ(picked, hash3i(tx * 31 + 7, ty * 37 + 11, i * 13 + 3) % 9);
        ++counts[picked];
    }
    for (const int count : counts) EXPECT_NEAR(count, 1000, 120);
}

}  // namespace
}  // namespace kiln::stamps

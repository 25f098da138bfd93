#include <gtest/gtest.h>

#include <cstdlib>
#include <limits>
#include <new>
#include <random>

#include "ref/base/error.hpp"
#include "ref/base/parallel.hpp"
#include "ref/zones/zone_grid.hpp"
#include "tests/zones/plain_loops.hpp"

namespace {
thread_local int allocationsOnThisThread = 0;
}

#ifndef BITKILN_THREAD_SANITIZER
void* operator new(std::size_t bytes) {
    ++allocationsOnThisThread;
    if (void* memory = std::malloc(bytes + 1)) return memory;
    throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
#endif

namespace kiln {
namespace {

using enum ZoneType;

const ZoneLayout dumbbell{{{"west", 0, 0, 100}, {"east", 1000, 0, 50}}, {{0, 1}}, 40};
const WorldBounds aroundDumbbell{-160, -160, 1120, 160};

double justPast(double value) { return std::nextafter(value, 2 * value); }

TEST(ClassifyZone, HubsOutrankSpokesAndSpokesOutrankTheWilds) {
    EXPECT_EQ(classifyZone(50, 0, dumbbell, {}), hubDark);
    EXPECT_EQ(classifyZone(500, 0, dumbbell, {}), spokeDark);
    EXPECT_EQ(classifyZone(500, 90, dumbbell, {}), wilds);
}

TEST(ClassifyZone, BoundariesAreInside) {
    EXPECT_EQ(classifyZone(-60, 80, dumbbell, {}), hubDark);
    EXPECT_EQ(classifyZone(justPast(-100), 0, dumbbell, {}), wilds);
    EXPECT_EQ(classifyZone(500, -40, dumbbell, {}), spokeDark);
    EXPECT_EQ(classifyZone(500, justPast(-40), dumbbell, {}), wilds);
}

TEST(ClassifyZone, AHubIsLitOnlyByATrueEntryUnderItsId) {
    EXPECT_EQ(classifyZone(0, 0, dumbbell, {{"west", true}}), hubLit);
    EXPECT_EQ(classifyZone(0, 0, dumbbell, {{"west", false}}), hubDark);
    EXPECT_EQ(classifyZone(0, 0, dumbbell, {{"east", true}}), hubDark);
}

TEST(ClassifyZone, EitherEndLightsASpokeAndNothingLightsTheWilds) {
    EXPECT_EQ(classifyZone(500, 0, dumbbell, {{"west", true}}), spokeLit);
    EXPECT_EQ(classifyZone(500, 0, dumbbell, {{"east", true}}), spokeLit);
    EXPECT_EQ(classifyZone(500, 90, dumbbell, {{"west", true}, {"east", true}}), wilds);
}

TEST(ClassifyZone, TheFirstOfOverlappingShapesWins) {
    const ZoneLayout cross{
        {{"a", -90, 0, 9}, {"b", 90, 0, 9}, {"c", 0, -90, 9}, {"d", 0, 90, 9}, {"e", 90, 0, 20}}, {{0, 1}, {2, 3}}, 5};
    EXPECT_EQ(classifyZone(0, 0, cross, {{"c", true}}), spokeDark);
    EXPECT_EQ(classifyZone(0, 0, cross, {{"a", true}}), spokeLit);
    EXPECT_EQ(classifyZone(90, 0, cross, {{"e", true}}), hubDark);
    EXPECT_EQ(classifyZone(105, 0, cross, {{"e", true}}), hubLit);
}

TEST(PointToSegment, MeasuresToTheNearestPointBetweenTheEnds) {
    EXPECT_EQ(pointToSegmentDistSq(5, 3, 0, 0, 10, 0), 9);
    EXPECT_EQ(pointToSegmentDistSq(-3, 4, 0, 0, 10, 0), 25);
    EXPECT_EQ(pointToSegmentDistSq(15, 12, 0, 0, 10, 0), 169);
}

TEST(PointToSegment, ASegmentOfNoLengthIsAPoint) { EXPECT_EQ(pointToSegmentDistSq(4, 5, 1, 1, 1, 1), 25); }

TEST(ZoneGrid, TwentyChunksOfTwoHundredUnitsMake250By250CellsOfOneByte) {
    const ZoneGrid grid = buildZoneGrid({}, {0, 0, 4000, 4000});
    EXPECT_EQ(grid.lattice.cellSize, 16);
    EXPECT_EQ(grid.lattice.cols, 250);
    EXPECT_EQ(grid.lattice.rows, 250);
    EXPECT_EQ(std::as_bytes(std::span(grid.cells)).size(), 62500U);
}

TEST(ZoneGrid, SamplesCellCentresInRowMajorOrderFromMinYAndRoundsItsSizeUp) {
    const ZoneGrid grid = buildZoneGrid({{{"dot", 125, 205, 1}, {"corner", 110, 210, 4}}}, {100, 200, 121, 211}, 10);
    EXPECT_EQ(grid.cells, (std::vector{wilds, wilds, hubDark, wilds, wilds, wilds}));
}

TEST(ZoneGrid, RefusesNoCellsAndTooMany) {
    EXPECT_THROW(buildZoneGrid({}, {0, 0, 0, 10}), InputError);
    EXPECT_THROW(buildZoneGrid({}, {10, 10, 0, 0}, -1), InputError);
    EXPECT_THROW(buildZoneGrid({}, {0, 0, 16385, 16384}, 1), InputError);
    EXPECT_EQ(latticeOver({0, 0, 16384, 16384}, 1).cols, 16384);
}

TEST(LookupZone, IlluminationIsLiveAndNeedsNoRebuild) {
    const ZoneGrid grid = buildZoneGrid(dumbbell, aroundDumbbell);
    EXPECT_EQ(lookupZone(0, 0, grid, {}), hubDark);
    EXPECT_EQ(lookupZone(0, 0, grid, {{"west", true}}), hubLit);
    EXPECT_EQ(lookupZone(500, 0, grid, {}), spokeDark);
    EXPECT_EQ(lookupZone(500, 0, grid, {{"east", true}}), spokeLit);
}

TEST(LookupZone, OutsideTheGridIsTheWildsEvenInsideAHub) {
    const ZoneGrid grid = buildZoneGrid(dumbbell, {0, 0, 32, 32});
    EXPECT_EQ(lookupZone(0, 0, grid, {}), hubDark);
    for (const double outside : {-0.001, 32.0, 1e300, std::numeric_limits<double>::quiet_NaN()}) {
        EXPECT_EQ(lookupZone(outside, 5, grid, {}), wilds);
        EXPECT_EQ(lookupZone(5, outside, grid, {}), wilds);
    }
}

TEST(LookupZone, APointThatNoShapeHoldsTakesItsCellsStructureDark) {
    const ZoneGrid grid = buildZoneGrid(dumbbell, aroundDumbbell);
    const IlluminationMap allLit{{"west", true}, {"east", true}};
    // The centres of these cells are (56, 72) and (504, 40).
    EXPECT_EQ(lookupZone(63, 79, grid, allLit), hubDark);
    EXPECT_EQ(lookupZone(500, 47, grid, allLit), spokeDark);
}

TEST(LookupZone, TheGamesMarginDarkensALitCorridorBeyondFiftyUnits) {
    ZoneGrid grid = buildZoneGrid({dumbbell.hubs, dumbbell.spokes, 90}, aroundDumbbell);
    EXPECT_EQ(lookupZone(500, 70, grid, {{"west", true}}), spokeLit);
    grid.prefilterMargin = gamePrefilterMargin;
    EXPECT_EQ(lookupZone(500, 50, grid, {{"west", true}}), spokeLit);
    EXPECT_EQ(lookupZone(500, justPast(50), grid, {{"west", true}}), spokeDark);
}

TEST(LookupZone, QueriesDoNotAllocate) {
#ifdef BITKILN_THREAD_SANITIZER
    GTEST_SKIP() << "ThreadSanitizer's operator new cannot be replaced by one that counts";
#endif
    const std::string longId(100, 'x');
    const ZoneLayout layout{{{longId, 0, 0, 100}, {"east", 1000, 0, 50}}, {{0, 1}}, 40};
    const IlluminationMap illumination{{longId, true}};
    const int beforeBuilding = allocationsOnThisThread;
    const ZoneGrid grid = buildZoneGrid(layout, aroundDumbbell);
    const int beforeQueries = allocationsOnThisThread;
    std::array<int, 5> seen{};
    for (int x = -200; x < 1200; x += 7) {
        ++seen[static_cast<int>(lookupZone(x, 3, grid, illumination))];
        ++seen[static_cast<int>(classifyZone(x, 3, layout, illumination))];
    }
    EXPECT_EQ(allocationsOnThisThread, beforeQueries);
    EXPECT_GT(beforeQueries, beforeBuilding);
    EXPECT_GT(seen[static_cast<int>(hubLit)], 0);
    EXPECT_GT(seen[static_cast<int>(spokeLit)], 0);
}

/// Hubs on cell centres with radii of whole cells, so that many centres lie exactly on a boundary where `cellSize` is
/// exact in binary, and within rounding of one where it is not. Every third level is jittered off the lattice.
plain::Grid randomLevel(unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&](int count) { return static_cast<int>(random() % count); };
    const double cellSize = std::array{16.0, 1.0, 0.1, 7.3, 1e-3}[below(5)];
    const double origin = std::array{0.0, -2000.0, 1e7 + 0.1}[below(3)];
    const auto cells = [&](int count) { return (below(count) + (seed % 3 == 0 ? below(1000) / 1e3 : 0)) * cellSize; };

    ZoneLayout layout{.spokeHalfWidth = cells(6)};
    const int hubCount = 1 + below(12);
    for (int i = 0; i < hubCount; ++i) {
        const double x = origin + cells(60) - 9.5 * cellSize;
        const double y = origin + cells(90) - 9.5 * cellSize;
        // Level with the hub before, or nearly so: the worst case for finding where a row crosses a spoke's side.
        const double levelY = i > 0 ? layout.hubs.back().y * (1 + below(2) * 0x1p-51) : y;
        layout.hubs.push_back({std::to_string(i), x, below(3) == 0 ? levelY : y, cells(14)});
    }
    for (int i = 1; i < hubCount; ++i) layout.spokes.push_back({i, below(2) == 0 ? i - 1 : below(hubCount)});
    plain::Grid level{layout, {origin, origin, origin + 39.5 * cellSize, origin + 70 * cellSize}, cellSize};
    level.build();
    return level;
}

TEST(RandomLevels, GridsEqualThePlainLoops) {
    for (unsigned seed = 0; seed < 400; ++seed) {
        const plain::Grid level = randomLevel(seed);
        ASSERT_EQ(buildZoneGrid(level.layout, level.bounds, level.cellSize).cells, level.cells) << "seed " << seed;
    }
}

TEST(RandomLevels, LookupsEqualThePlainLoopsAtCentresAndCorners) {
    const IlluminationMap illumination{{"0", true}, {"1", false}, {"3", true}, {"4", true}, {"8", true}};
    for (unsigned seed = 0; seed < 60; ++seed) {
        const plain::Grid level = randomLevel(seed);
        ZoneGrid grid = buildZoneGrid(level.layout, level.bounds, level.cellSize);
        if (seed % 2 == 0) grid.prefilterMargin = 2 * level.cellSize;
        const double margin = grid.prefilterMargin.value_or(1e300);
        for (int halfRow = -1; halfRow <= 2 * level.rows; ++halfRow) {
            for (int halfCol = -1; halfCol <= 2 * level.cols; ++halfCol) {
                const double x = level.bounds.minX + 0.5 * halfCol * level.cellSize;
                const double y = level.bounds.minY + 0.5 * halfRow * level.cellSize;
                ASSERT_EQ(lookupZone(x, y, grid, illumination), level.lookup(x, y, illumination, margin))
                    << "seed " << seed << " at " << x << ", " << y;
            }
        }
    }
}

TEST(RandomLevels, GridsAreTheSameOnAnyNumberOfThreads) {
    const plain::Grid level = randomLevel(7);
    std::vector<ZoneType> alone;
    withThreads(1, [&] { alone = buildZoneGrid(level.layout, level.bounds, level.cellSize / 8).cells; });
    withThreads(5, [&] { EXPECT_EQ(buildZoneGrid(level.layout, level.bounds, level.cellSize / 8).cells, alone); });
}

}  // namespace
}  // namespace kiln

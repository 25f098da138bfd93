// A 4096 by 4096 zone grid with 1,000 hubs and 2,000 spokes, beside the plain loops, on one thread.
#include <benchmark/benchmark.h>

#include <ctime>
#include <random>

#include "ref/base/parallel.hpp"
#include "ref/zones/zone_grid.hpp"
#include "tests/zones/plain_loops.hpp"

namespace kiln {
namespace {

constexpr int zoneSide = 4096;
constexpr int zoneWorldSide = zoneSide * 16;
constexpr WorldBounds zoneBounds{0, 0, zoneWorldSide, zoneWorldSide};

/// Spokes join hubs anywhere in the level, so they are as long as spokes get.
ZoneLayout crowdedLayout() {
    std::mt19937 random(1);
    const auto below = [&](int count) { return static_cast<int>(random() % count); };
    ZoneLayout layout{.spokeHalfWidth = 40};
    for (int i = 0; i < 1000; ++i) {
        layout.hubs.push_back(
            {std::to_string(i), 1.0 * below(zoneWorldSide), 1.0 * below(zoneWorldSide), 100.0 + below(300)});
    }
    for (int i = 0; i < 2000; ++i) layout.spokes.push_back({below(1000), below(1000)});
    return layout;
}

template <class Work>
double zoneCpuSeconds(Work work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void zoneGridBuild(benchmark::State& state) {
    constexpr int sampledRows = 16;
    plain::Grid sample{crowdedLayout(), zoneBounds};
    const double sampleSeconds = zoneCpuSeconds([&] {
        for (int i = 0; i < sampledRows; ++i) sample.appendRow((2 * i + 1) * zoneSide / (2 * sampledRows));
    });
    const double seconds = zoneCpuSeconds([&] {
        withThreads(1, [&] {
            for ([[maybe_unused]] auto iteration : state) {
                benchmark::DoNotOptimize(buildZoneGrid(sample.layout, zoneBounds));
            }
        });
    });
    state.counters["plain_s"] = sampleSeconds * zoneSide / sampledRows;
    state.counters["speedup"] = state.counters["plain_s"] * static_cast<double>(state.iterations()) / seconds;
}
BENCHMARK(zoneGridBuild)->Unit(benchmark::kMillisecond);

void zoneLookup(benchmark::State& state) {
    const ZoneGrid grid = buildZoneGrid(crowdedLayout(), zoneBounds);
    const plain::Grid plainGrid{.layout = grid.layout, .bounds = zoneBounds, .cells = grid.cells};
    const IlluminationMap illumination{{"1", true}, {"500", true}};
    const bool indexed = state.range(0) != 0;
    std::minstd_rand random(1);
    for ([[maybe_unused]] auto iteration : state) {
        const auto x = static_cast<double>(random() % zoneWorldSide);
        const auto y = static_cast<double>(random() % zoneWorldSide);
        benchmark::DoNotOptimize(indexed ? lookupZone(x, y, grid, illumination)
                                         : plainGrid.lookup(x, y, illumination, gamePrefilterMargin));
    }
}
BENCHMARK(zoneLookup)->ArgName("indexed")->Arg(0)->Arg(1);

}  // namespace
}  // namespace kiln

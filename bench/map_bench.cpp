// A 1080p frame of a 2,048 by 2,048 map beside the same view of a 128 by 128 one, on one thread.
#include <benchmark/benchmark.h>

#include <array>
#include <ctime>

#include "ref/base/parallel.hpp"
#include "ref/map/map_view.hpp"

namespace kiln::tilemap {
namespace {

/// A tile's content depends only on its place, so maps of any size agree where both have tiles.
class BusyMap {
public:
    explicit BusyMap(const MapGrid& grid)
        : view_(populate(grid), std::make_shared<TerrainTextureMap>(terrainArt(grid)), manager_, {0, 0, 1920, 1080}) {
        view_.update(0);
    }

    /// The camera sweeps over chunk borders and a tile changes, so every frame pays for a render.
    void drawFrame(int frame, ImageView target) {
        const Tile edited{60 + frame % 8, 64};
        manager_.place(edited, {ObjectType::logs});
        view_.invalidateTiles({&edited, 1});
        view_.setCamera({{56 + frame % 16, 64}});
        view_.update(frame * 1000.0 / 60);
        view_.paint(target);
    }

private:
    MapData populate(const MapGrid& grid) {
        MapData data{grid, {{}}};
        for (int y = 0; y < grid.height; ++y) {
            for (int x = 0; x < grid.width; ++x) {
                data.layers[0].tiles.push_back(1 + variantSeed({x / 4, y / 4}) % terrainNames.size());
                const std::uint32_t chance = variantSeed({y, x}) % (8 * objectTypeNames.size());
                if (chance < objectTypeNames.size()) manager_.place({x, y}, {static_cast<ObjectType>(chance)});
            }
        }
        for (int i = 0; i < 16; ++i) manager_.colonists.push_back({.id = std::to_string(i), .tile = {56 + i, 60}});
        return data;
    }

    ObjectManager manager_;
    MapView view_;
};

/// The two maps take turns, so that the machine's noise falls on both.
void mapFrame(benchmark::State& state) {
    std::array maps{BusyMap({128, 128}), BusyMap({2048, 2048})};
    std::array<double, 2> seconds{};
    Image target(1920, 1080);
    int frame = 0;
    withThreads(1, [&] {
        for ([[maybe_unused]] auto iteration : state) {
            for (std::size_t i = 0; i < maps.size(); ++i) {
                const std::clock_t start = std::clock();
                maps[i].drawFrame(frame, target.view());
                seconds[i] += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
            }
            ++frame;
        }
    });
    state.counters["small_ms"] = 1000 * seconds[0] / frame;
    state.counters["large_ms"] = 1000 * seconds[1] / frame;
    state.counters["ratio"] = seconds[1] / seconds[0];
}
BENCHMARK(mapFrame)->Iterations(64)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace kiln::tilemap

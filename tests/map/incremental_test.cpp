// After any edits, pans and zooms, a view that was kept up to date draws what a new one draws.
#include <gtest/gtest.h>

#include <random>

#include "ref/base/parallel.hpp"
#include "tests/map/scene.hpp"

namespace kiln::tilemap {
namespace {

constexpr int side = 48;
constexpr PixelBox smallViewport{4, 4, 156, 92};

/// Plays a game's part at random, and remembers all that it told the view.
class RandomGame {
public:
    RandomGame(unsigned seed, const MapGrid& grid, std::shared_ptr<const TerrainTextureMap> textures)
        : random_(seed),
          data_(filledMap(grid)),
          textures_(std::move(textures)),
          view_(data_, textures_, manager_, smallViewport) {
        for (int i = 0; i < 400; ++i) manager_.place({below(side), below(side)}, anyObject());
        manager_.colonists = {{"a", {23, 24}}, {"b", {25, 23}}};
        view_.setCamera({{24, 24}});
    }

    /// Plays frames up to one on which the every-second-frame work runs.
    void play() {
        const int frames = nowMs_ == 0 ? 1 : 2 + 2 * below(2);
        for (int frame = 0; frame < frames; ++frame) {
            for (int edits = below(6); edits > 0; --edits) edit();
            nowMs_ += 1 + below(1500);
            view_.update(nowMs_);
        }
    }

    Image incrementalFrame() const { return painted(view_, 160, 96); }

    Image frameFromNothing() const {
        ObjectManager manager = manager_;
        MapView view(data_, textures_, manager, smallViewport);
        view.setZones(zones_);
        view.setPlannedTargets(planned_);
        view.setMarkedTrees(marked_);
        for (const auto& [id, move] : moves_) view.setColonistMoveInterpolation(id, move);
        view.setCamera(view_.camera());
        view.update(nowMs_);
        return painted(view, 160, 96);
    }

private:
    int below(int count) { return static_cast<int>(random_() % count); }
    MapObject anyObject() { return {static_cast<ObjectType>(below(objectTypeNames.size())), 1 + below(20)}; }

    /// Mostly in view, and sometimes where only a later pan will show it.
    Tile anyTile() {
        const int reach = below(4) == 0 ? 20 : 4;
        const auto near = [&](double centre) {
            return std::clamp(int(centre) + below(2 * reach) - reach, 0, side - 1);
        };
        return {near(view_.camera().centre.x()), near(view_.camera().centre.y())};
    }

    void edit() {
        const Tile tile = anyTile();
        const TileId id = below(terrainNames.size() + 1);
        Colonist& colonist = manager_.colonists[below(2)];
        switch (below(13)) {
        case 0: return view_.setCamera({centreOf(tile) + Vec2(below(100) / 100.0, 0), view_.camera().zoom});
        case 1: return view_.setCamera({view_.camera().centre, std::array{0.25, 0.6, 1.0, 1.0, 2.3}[below(5)]});
        case 2: data_.layers[0].tiles[data_.grid.indexOf(tile)] = id; return view_.setTerrainTile(0, tile, id);
        case 3: data_.layers[0].tiles[data_.grid.indexOf(tile)] = id; return view_.setMapData(data_);
        case 4: manager_.place(tile, anyObject()); return view_.invalidateTiles({&tile, 1});
        case 5: manager_.objects.erase(tile); return view_.invalidateTiles({&tile, 1});
        case 6: planned_[tile] = static_cast<Job>(below(2)); return view_.setPlannedTargets(planned_);
        case 7: marked_ = {tile, anyTile()}; return view_.setMarkedTrees(marked_);
        case 8:
            zones_ = {{"zone", static_cast<ZoneUse>(below(2)), {tile.x, tile.y, tile.x + 2, tile.y + 1}}};
            return view_.setZones(zones_);
        case 9:
            moves_[colonist.id] = {centreOf(std::exchange(colonist.tile, tile)), centreOf(tile), nowMs_, 3000};
            return view_.setColonistMoveInterpolation(colonist.id, moves_[colonist.id]);
        case 10: colonist.sleeping = !colonist.sleeping; return;
        case 11: colonist.needs.assign(below(2), "Need"); return;
        default:
            if (below(8) == 0) view_.clearCache();
        }
    }

    std::mt19937 random_;
    MapData data_;
    std::shared_ptr<const TerrainTextureMap> textures_;
    ObjectManager manager_;
    MapView view_;
    std::vector<MapZone> zones_;
    std::map<Tile, Job> planned_;
    std::set<Tile> marked_;
    std::map<std::string, ColonistMove> moves_;
    double nowMs_ = 0;
};

TEST(Incremental, EqualsAFrameDrawnFromNothingAfterRandomEditsPansAndZooms) {
    for (const MapGrid& grid :
         {MapGrid{side, side, Orientation::orthogonal, 16, 16}, MapGrid{side, side, Orientation::isometric, 26, 14}}) {
        const auto textures = std::make_shared<const TerrainTextureMap>(terrainArt(grid));
        for (unsigned seed = 0; seed < 4; ++seed) {
            RandomGame game(seed, grid, textures);
            for (int round = 0; round < 15; ++round) {
                game.play();
                ASSERT_TRUE(game.incrementalFrame() == game.frameFromNothing())
                    << "seed " << seed << ", round " << round;
            }
        }
    }
}

TEST(Incremental, CullingAndChunksNeverShowSoASmallViewportIsAPartOfALargeOne) {
    for (const MapGrid& grid : {MapGrid{side, side}, MapGrid{side, side, Orientation::isometric, 64, 32}}) {
        const auto textures = std::make_shared<const TerrainTextureMap>(terrainArt(grid));
        MapData data = filledMap(grid);
        ObjectManager manager;
        for (int i = 0; i < side * side; ++i) {
            data.layers[0].tiles[i] = 1 + variantSeed({i, 1}) % terrainNames.size();
            manager.place({i % side, i / side},
                          {static_cast<ObjectType>(variantSeed({i, 2}) % objectTypeNames.size())});
        }
        MapView large(data, textures, manager, {0, 0, 480, 480});
        MapView small(data, textures, manager, {200, 200, 280, 280});
        for (int step = 0; step < 12; ++step) {
            const auto middle = [&](MapView& view) {
                view.setCamera({{12 + 0.7 * step, 20 - 0.7 * step}});
                view.update(0);
                return Image(painted(view, 480, 480).view().part(200, 200, 80, 80));
            };
            ASSERT_TRUE(middle(small) == middle(large)) << "step " << step;
        }
    }
}

TEST(Incremental, FramesAreTheSameOnAnyNumberOfThreads) {
    const MapGrid grid{side, side};
    RandomGame game(1, grid, std::make_shared<const TerrainTextureMap>(terrainArt(grid)));
    for (int round = 0; round < 6; ++round) {
        game.play();
        Image single;
        withThreads(1, [&] { single = game.incrementalFrame(); });
        withThreads(7, [&] { EXPECT_TRUE(game.incrementalFrame() == single); });
    }
}

}  // namespace
}  // namespace kiln::tilemap

// A view over a plain map, with all that a game would keep beside it.
#pragma once

#include <memory>
#include <utility>

#include "ref/map/map_view.hpp"

namespace kiln::tilemap {

inline constexpr TileId blueTile = 1;
inline constexpr TileId greenTile = 2;
inline constexpr Rgba blue{0, 0, 200, 255};
inline constexpr Rgba green{0, 200, 0, 255};

inline std::shared_ptr<const TerrainTextureMap> flatTextures(const MapGrid& grid) {
    const auto textures = std::make_shared<TerrainTextureMap>();
    textures->variants[blueTile] = {{{Image(grid.tileWidth, grid.tileHeight, blue)}}};
    textures->variants[greenTile] = {{{Image(grid.tileWidth, grid.tileHeight, green)}}};
    return textures;
}

inline MapData filledMap(const MapGrid& grid, TileId id = greenTile) {
    return {grid, {{std::vector<TileId>(grid.tileCount(), id)}}};
}

inline Image painted(const MapView& view, int width = 320, int height = 192) {
    Image image(width, height);
    view.paint(image.view());
    return image;
}

/// 100 by 100 green tiles of 32 pixels. The viewport shows columns 35 to 44 and rows 37 to 42, so tile (40, 40) starts
/// at pixel (160, 96).
struct Scene {
    explicit Scene(const MapGrid& grid = {100, 100}, const PixelBox& viewport = {0, 0, 320, 192})
        : view(filledMap(grid), flatTextures(grid), manager, viewport) {
        view.setCamera({{40, 40}});
    }

    /// Two frames, the first of which does all the work.
    Image shown(double nowMs = 0) {
        view.update(nowMs);
        view.update(nowMs);
        return painted(view);
    }

    const ColonistSprite& colonistAt(double nowMs) {
        view.update(nowMs);
        view.update(nowMs);
        return view.colonists().sprites().at(0);
    }

    ObjectManager manager;
    MapView view;
};

}  // namespace kiln::tilemap

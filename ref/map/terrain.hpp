// A map's grid, its terrain tiles and their textures.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ref/image/image.hpp"

namespace kiln::tilemap {

/// Ordered by row, and then by column.
struct Tile {
    int x = 0;
    int y = 0;

    bool operator==(const Tile&) const = default;
    std::strong_ordering operator<=>(const Tile& other) const {
        return std::pair(y, x) <=> std::pair(other.y, other.x);
    }
};

/// The tiles from `left` and `top` up to, and not including, `right` and `bottom`.
struct TileRange {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    bool empty() const { return right <= left || bottom <= top; }
    bool contains(Tile tile) const { return tile.x >= left && tile.x < right && tile.y >= top && tile.y < bottom; }
    TileRange within(const TileRange& other) const {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }
    bool operator==(const TileRange&) const = default;
};

enum class Orientation { orthogonal, isometric };
inline constexpr std::array<std::string_view, 2> orientationNames = {"orthogonal", "isometric"};

struct MapGrid {
    /// In tiles.
    int width = 1;
    int height = 1;
    Orientation orientation = Orientation::orthogonal;
    /// In world pixels; of the box around the diamond in an isometric map.
    int tileWidth = 32;
    int tileHeight = 32;

    TileRange tiles() const { return {0, 0, width, height}; }
    std::size_t tileCount() const { return static_cast<std::size_t>(width) * height; }
    std::size_t indexOf(Tile tile) const { return static_cast<std::size_t>(tile.y) * width + tile.x; }
    bool operator==(const MapGrid&) const = default;
};

using TileId = std::uint32_t;
inline constexpr TileId noTile = 0;

struct TileLayer {
    /// Row-major, one for each tile of the grid.
    std::vector<TileId> tiles{};
    int offsetX = 0;
    int offsetY = 0;
    double opacity = 1;
};

/// Which of two overlapping tiles of an orthogonal map is in front: the later one, along each row and then by rows.
enum class RenderOrder { rightDown, rightUp, leftDown, leftUp };
inline constexpr std::array<std::string_view, 4> renderOrderNames = {"right-down", "right-up", "left-down", "left-up"};

struct MapData {
    MapGrid grid{};
    /// Back to front.
    std::vector<TileLayer> layers{};
    RenderOrder renderOrder = RenderOrder::rightDown;
    /// Opaque. It shows outside the viewport, and where the map has no tile.
    Rgba background{22, 27, 36, 255};
};

struct TilePiece {
    /// Premultiplied, at one texel per world pixel.
    Image image{};
    /// Of its top left corner, from that of the box around its tile.
    int offsetX = 0;
    int offsetY = 0;
    /// Within a layer, all pieces of a lower depth are drawn first, so that one terrain can lap over another.
    int depth = 0;
};

using TileTexture = std::vector<TilePiece>;

struct TerrainTextureMap {
    /// A tile's place chooses between the textures of its id.
    std::unordered_map<TileId, std::vector<TileTexture>> variants{};
    /// Whether magnified texels are blended, or stay square as pixel art should.
    bool smooth = true;
};

/// A number that depends on nothing but the tile, for choosing between variants of art.
inline std::uint32_t variantSeed(Tile tile) {
    std::uint32_t mixed =
        static_cast<std::uint32_t>(tile.x) * 0x9e3779b1U + static_cast<std::uint32_t>(tile.y) * 0x7f4a7c15U;
    mixed = (mixed ^ (mixed >> 15)) * 0x2c1b3c6dU;
    return mixed >> 16;
}

}  // namespace kiln::tilemap

// The built-in art, drawn by the rasterizer for a grid's shape and size of tile.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "ref/map/objects.hpp"
#include "ref/raster/rect.hpp"

namespace kiln::tilemap {

/// The built-in terrain. A name's tile id is its index plus 1, and each laps over those before it.
inline constexpr std::array<std::string_view, 9> terrainNames = {"deep_water", "water", "sand",  "dirt", "grass",
                                                                 "meadow",     "stone", "field", "floor"};

TerrainTextureMap terrainArt(const MapGrid& grid);

/// World pixels per unit of art. A colonist is about 28 units tall.
double artUnit(const MapGrid& grid);

struct SpriteLevel {
    /// Premultiplied.
    Image image{};
    /// In units of art from its point on the ground.
    Rect place{};
    double texelsPerUnit = 1;
};

struct Sprite {
    /// Each is half as fine as the one before it.
    std::vector<SpriteLevel> levels{};

    /// The coarsest level that need not be magnified, so that thin lines survive a far camera.
    const SpriteLevel& levelFor(double pixelsPerUnit) const;
};

enum class Job { chop, mine };

struct ObjectArt {
    /// The variants of each type.
    std::array<std::vector<Sprite>, objectTypeNames.size()> objects{};
    std::array<Sprite, 2> jobIcons{};
    Sprite mark{};
};

ObjectArt objectArt(const MapGrid& grid);

/// A colonist's sheet is its walk cycle, facing right, and then these two.
inline constexpr int walkFrames = 4;
inline constexpr int standingFrame = walkFrames;
inline constexpr int sleepingFrame = walkFrames + 1;

std::vector<Sprite> colonistSheet(const MapGrid& grid, Rgba shirt);
/// In units of art.
inline double colonistHeight(int frame) { return frame == sleepingFrame ? 17 : 26; }

}  // namespace kiln::tilemap

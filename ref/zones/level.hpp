// A level as its file describes it, and the pictures of its grid: one pixel per cell, with row 0 at the top.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "ref/bake/sequence.hpp"
#include "ref/zones/zone_grid.hpp"

namespace kiln {

struct Level {
    ZoneLayout layout{};
    WorldBounds bounds{};
    double cellSize = defaultZoneCellSize;
    std::optional<double> prefilterMargin{};
    IlluminationMap illumination{};

    Lattice lattice() const { return latticeOver(bounds, cellSize); }
};

ZoneGrid buildZoneGrid(const Level& level);

/// By the value of the zone type.
using ZonePalette = std::array<Rgba, zoneNames.size()>;

/// For programs: the grey level is the zone type's value.
inline constexpr ZonePalette zoneValues = {
    {{0, 0, 0, 255}, {1, 1, 1, 255}, {2, 2, 2, 255}, {3, 3, 3, 255}, {4, 4, 4, 255}}};
/// For people: cool where it is dark and warm where it is lit.
inline constexpr ZonePalette zoneColours = {
    {{14, 18, 32, 255}, {44, 60, 98, 255}, {196, 128, 58, 255}, {88, 116, 176, 255}, {255, 218, 121, 255}}};

/// Draws `lookupZone` at each cell's centre.
std::unique_ptr<Renderer> openZoneRenderer(const Level& level, const ZonePalette& palette);

}  // namespace kiln

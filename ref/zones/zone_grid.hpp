// The precomputed zone grid: structure is classified once per cell, and illumination is read live at each lookup.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ref/zones/lattice.hpp"
#include "ref/zones/shape_index.hpp"
#include "ref/zones/zone.hpp"

namespace kiln {

inline constexpr double defaultZoneCellSize = 16;
/// The margin by which the game widens a spoke's box. The sides of a lit corridor wider than this read dark.
inline constexpr double gamePrefilterMargin = 50;

struct ZoneGrid {
    Lattice lattice;
    /// Row-major. The zone at each cell's centre with every hub dark.
    std::vector<ZoneType> cells;
    ZoneLayout layout;
    ShapeIndex hubIndex;
    ShapeIndex spokeIndex;
    /// A lookup skips spokes whose box, widened by this, misses the point. Without it, no spoke is cut short.
    std::optional<double> prefilterMargin{};

    ZoneType at(int col, int row) const { return cells[static_cast<std::size_t>(row) * lattice.cols + col]; }
};

/// Gives what `classifyZone` gives at each centre, but visits only the cells in and beside each shape. Throws
/// InputError for a grid with no cells or too many.
ZoneGrid buildZoneGrid(ZoneLayout layout, const WorldBounds& bounds, double cellSize = defaultZoneCellSize);

/// The structure of the point's cell, lit as the first such shape that holds the point itself is, and dark where none
/// does. Outside the grid is the wilds. Does not allocate.
ZoneType lookupZone(double px, double py, const ZoneGrid& grid, const IlluminationMap& illumination);

}  // namespace kiln

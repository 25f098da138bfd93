#include "ref/zones/zone_grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ref/base/parallel.hpp"

namespace kiln {
namespace {

constexpr int rowsPerBand = 64;

/// Sets the cells of one band whose centres a shape holds. Those well inside are filled as a run, and
/// `contains(x, y)` decides the few within rounding of the boundary.
template <class Contains>
void paintShape(ZoneGrid& grid, IndexRange band, const Capsule& shape, ZoneType zone, Contains contains) {
    const Lattice& lattice = grid.lattice;
    const double slack = roundingSlack(shape, lattice);
    const IndexRange rows = rowsMeeting(shape.grown(slack), lattice);
    for (int row = std::max(rows.begin, band.begin); row < std::min(rows.end, band.end); ++row) {
        ZoneType* const cells = &grid.cells[static_cast<std::size_t>(row) * lattice.cols];
        const auto decide = [&](int begin, int end) {
            for (int col = begin; col < end; ++col) {
                if (contains(lattice.centreX(col), lattice.centreY(row))) cells[col] = zone;
            }
        };
        const IndexRange possible = columnsWithin(shape.grown(slack), lattice, row);
        const IndexRange certain = columnsWithin(shape.grown(-slack), lattice, row);
        if (certain.empty()) {
            decide(possible.begin, possible.end);
        } else {
            decide(possible.begin, certain.begin);
            std::fill(cells + certain.begin, cells + certain.end, zone);
            decide(certain.end, possible.end);
        }
    }
}

bool passesPrefilter(const ZoneGrid& grid, Spoke spoke, double px, double py) {
    if (!grid.prefilterMargin) return true;
    const double margin = *grid.prefilterMargin;
    const Hub& a = grid.layout.hubs[spoke.a];
    const Hub& b = grid.layout.hubs[spoke.b];
    return px >= std::min(a.x, b.x) - margin && px <= std::max(a.x, b.x) + margin &&
           py >= std::min(a.y, b.y) - margin && py <= std::max(a.y, b.y) + margin;
}

}  // namespace

ZoneGrid buildZoneGrid(ZoneLayout layout, const WorldBounds& bounds, double cellSize) {
    const DefaultFloatEnvironment environment;
    const Lattice lattice = latticeOver(bounds, cellSize);
    const std::vector<Capsule> hubs = hubCapsules(layout);
    const std::vector<Capsule> spokes = spokeCapsules(layout);
    ZoneGrid grid{lattice, std::vector<ZoneType>(static_cast<std::size_t>(lattice.cols) * lattice.rows),
                  std::move(layout), ShapeIndex(hubs, lattice), ShapeIndex(spokes, lattice)};

    parallelFor((lattice.rows - 1) / rowsPerBand + 1, [&](int bandIndex) {
        const IndexRange band{bandIndex * rowsPerBand, (bandIndex + 1) * rowsPerBand};
        // Hubs outrank spokes, so they are painted over them.
        for (std::size_t i = 0; i < spokes.size(); ++i) {
            paintShape(grid, band, spokes[i], ZoneType::spokeDark,
                       [&](double x, double y) { return spokeContains(grid.layout, grid.layout.spokes[i], x, y); });
        }
        for (std::size_t i = 0; i < hubs.size(); ++i) {
            paintShape(grid, band, hubs[i], ZoneType::hubDark,
                       [&](double x, double y) { return hubContains(grid.layout.hubs[i], x, y); });
        }
    });
    return grid;
}

ZoneType lookupZone(double px, double py, const ZoneGrid& grid, const IlluminationMap& illumination) {
    const Lattice& lattice = grid.lattice;
    const double x = std::floor((px - lattice.originX) / lattice.cellSize);
    const double y = std::floor((py - lattice.originY) / lattice.cellSize);
    const bool onGrid = x >= 0 && x < lattice.cols && y >= 0 && y < lattice.rows;
    if (!onGrid) return ZoneType::wilds;

    const int col = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const ZoneType structure = grid.at(col, row);
    if (structure == ZoneType::hubDark) {
        for (const int index : grid.hubIndex.near(col, row)) {
            const Hub& hub = grid.layout.hubs[index];
            if (hubContains(hub, px, py)) return hubZone(hub, illumination);
        }
    } else if (structure == ZoneType::spokeDark) {
        for (const int index : grid.spokeIndex.near(col, row)) {
            const Spoke spoke = grid.layout.spokes[index];
            if (passesPrefilter(grid, spoke, px, py) && spokeContains(grid.layout, spoke, px, py)) {
                return spokeZone(grid.layout, spoke, illumination);
            }
        }
    }
    return structure;
}

}  // namespace kiln

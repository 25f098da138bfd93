// A lattice of square cells, and which of their centres lie in a hub or a spoke, found a row at a time.
#pragma once

#include <vector>

#include "ref/zones/zone.hpp"

namespace kiln {

struct WorldBounds {
    double minX = 0;
    double minY = 0;
    double maxX = 0;
    double maxY = 0;
};

/// Row 0 and column 0 start at the origin.
struct Lattice {
    double originX = 0;
    double originY = 0;
    double cellSize = 1;
    int cols = 0;
    int rows = 0;

    double centreX(int col) const { return originX + (col + 0.5) * cellSize; }
    double centreY(int row) const { return originY + (row + 0.5) * cellSize; }

    /// The lattice whose cells are `factor` by `factor` of these.
    Lattice coarsened(int factor) const;
};

/// The fewest cells that cover the bounds. Throws InputError when there are none, or more than the limit.
Lattice latticeOver(const WorldBounds& bounds, double cellSize);

/// The points within `radius` of a segment. A hub is a capsule whose ends coincide.
struct Capsule {
    double ax = 0;
    double ay = 0;
    double bx = 0;
    double by = 0;
    double radius = 0;

    /// With a radius below zero it holds nothing.
    Capsule grown(double distance) const { return {ax, ay, bx, by, radius + distance}; }
};

std::vector<Capsule> hubCapsules(const ZoneLayout& layout);
std::vector<Capsule> spokeCapsules(const ZoneLayout& layout);

/// From `begin` up to, and not including, `end`.
struct IndexRange {
    int begin = 0;
    int end = 0;

    bool empty() const { return begin >= end; }
};

/// A distance that is far more than rounding can move the capsule's boundary anywhere on the lattice. A centre that
/// the functions below place further than this from the boundary is on the same side for `classifyZone`.
double roundingSlack(const Capsule& capsule, const Lattice& lattice);

/// The rows whose line of centres meets the capsule.
IndexRange rowsMeeting(const Capsule& capsule, const Lattice& lattice);

/// The columns of one row whose centres are in the capsule. They are one run, because a capsule is convex.
IndexRange columnsWithin(const Capsule& capsule, const Lattice& lattice, int row);

}  // namespace kiln

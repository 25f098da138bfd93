// A path made ready for the sweep: transformed, flattened, snapped to fixed point and cut into chains that only
// descend.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "ref/raster/path.hpp"

namespace kiln {

/// Pixels with 12 bits after the point.
using Fixed = std::int64_t;
inline constexpr int fixedBits = 12;
inline constexpr Fixed fixedOne = Fixed{1} << fixedBits;

/// Points further than this from the origin are moved in to it, so that pixel indices fit an int.
inline constexpr double farthestPx = 1 << 29;

inline double snappedPx(double px) { return std::rint(px * fixedOne) / fixedOne; }

struct FixedPoint {
    Fixed x = 0;
    Fixed y = 0;
};

/// A run of points whose y never falls. Level segments are kept: they tell the sweep which chains belong together.
struct Chain {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// 1 where the path ran down the chain, and -1 where it ran up.
    int direction = 0;
};

struct Outline {
    std::vector<FixedPoint> points{};
    /// Sorted by their first y.
    std::vector<Chain> chains{};
    /// The pixels of the window that the shape may cover.
    PixelBox box{};
};

/// Has no chains for a path that misses `window` or is not finite.
Outline makeOutline(const Path& path, const Transform& transform, const PixelBox& window);

}  // namespace kiln

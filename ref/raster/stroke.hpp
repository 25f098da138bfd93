// Turns a path into the outline of its stroke.
#pragma once

#include "ref/raster/path.hpp"

namespace kiln {

enum class LineJoin { miter, round, bevel };
enum class LineCap { butt, round, square };

struct Stroke {
    double width = 1;
    LineJoin join = LineJoin::miter;
    LineCap cap = LineCap::butt;
    /// A miter longer than this many widths is bevelled.
    double miterLimit = 10;
};

/// A path whose non-zero fill is the stroke. It is accurate when drawn at up to `scale` pixels per unit.
Path strokeOutline(const Path& path, const Stroke& stroke, double scale = 1);

}  // namespace kiln

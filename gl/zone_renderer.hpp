// Zone cells classified by a fragment shader, in floats. It shares no geometry code with the CPU's grid.
#pragma once

#include <memory>

#include "ref/zones/level.hpp"

namespace kiln::gl {

std::unique_ptr<Renderer> openZoneRenderer(const Level& level, const ZonePalette& palette);

/// Whether a cell's centre is so near a boundary that floats and doubles may put it on different sides.
bool isWithinRoundingOfBoundary(const Level& level, int col, int row);

}  // namespace kiln::gl

// Exact-area coverage, also where contours overlap or cross themselves.
//
// Summing signed areas is exact only while the winding number stays at 0 or 1. So each row first works out which
// parts of its edges really part inside from outside, and sums only those. An edge with no other above or below it in
// the row is decided at once; edges that share some x are cut into slabs in which none ends or crosses another.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "ref/raster/outline.hpp"

namespace kiln {

/// Takes the coverage of row `y` from pixel `left` on.
using CoverageSink = std::function<void(int left, int y, std::span<const std::uint8_t> coverage)>;

/// Calls `sink` at most once for each row of `box`, from the top down. Pixels that it is not given are not covered.
void sweepCoverage(const Outline& outline, FillRule rule, const PixelBox& box, const CoverageSink& sink);

}  // namespace kiln

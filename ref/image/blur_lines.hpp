// The one-dimensional pass of the blur, on a bundle of lines that are filtered side by side.
#pragma once

#include <cstdint>

#include "ref/image/blur.hpp"

namespace kiln {

/// The lines in a bundle: the four channels of 16 rows or columns.
inline constexpr int blurBundleLines = 64;

/// Filters `length` steps of a bundle in place. Step i of line j is `values[i * blurBundleLines + j]`, with 8 bits
/// after the point. `scratch` has room for `length + 2 * kernel.stride` steps.
void blurBundle(const BlurKernel& kernel, int length, std::uint16_t* values, float* scratch);

}  // namespace kiln

// PNG's Paeth filter, which turns a row into its differences from a prediction so that it deflates well.
#pragma once

#include <cstdint>
#include <span>

#include "ref/image/image.hpp"

namespace kiln {

/// Writes four bytes for each pixel of `row`. Below a row of zeros this is the Sub filter.
void paethFilter(std::span<const Rgba> row, std::span<const Rgba> above, std::uint8_t* filtered);

}  // namespace kiln

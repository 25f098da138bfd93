// What messages call the two sides of a tile that meet.
#pragma once

#include <string_view>

#include "ref/bake/finding.hpp"

namespace kiln::seams {

inline std::string_view sidesOf(Axis axis) { return axis == Axis::u ? "left and right edges" : "top and bottom edges"; }

}  // namespace kiln::seams

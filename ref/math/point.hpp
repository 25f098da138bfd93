// A place in a looping tile, and the colour found there.
#pragma once

#include <array>

namespace kiln {

/// The tile is u and v from 0 to 1, with v upwards; the loop is t from 0 to 1. Points outside both are allowed.
struct SamplePoint {
    float u = 0;
    float v = 0;
    float t = 0;
};

/// Red, green, blue and alpha, where 1 is 255.
using FloatColour = std::array<float, 4>;

}  // namespace kiln

// What a shape is filled with.
#pragma once

#include <optional>

#include "ref/image/composite.hpp"
#include "ref/math/geometry.hpp"

namespace kiln {

/// Alpha that changes evenly along a line, in the coordinates of the shape, and stays constant past its ends.
struct AlphaGradient {
    Vec2 from{0, 0};
    Vec2 to{0, 1};
    double alphaFrom = 1;
    double alphaTo = 0;
};

struct Paint {
    /// Straight alpha.
    Rgba colour{0, 0, 0, 255};
    double opacity = 1;
    Composite composite = Composite::sourceOver;
    std::optional<AlphaGradient> gradient{};
};

/// The opaque colour 0xRRGGBB.
constexpr Rgba rgb(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8), static_cast<std::uint8_t>(hex),
            255};
}

}  // namespace kiln

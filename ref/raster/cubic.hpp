// A cubic Bezier curve as a polynomial, and how many chords stand in for it.
#pragma once

#include <algorithm>
#include <cmath>

#include "ref/math/geometry.hpp"

namespace kiln {

/// How far a chord may be from its curve, in pixels.
inline constexpr double chordTolerancePx = 1.0 / 384;

/// `a t^3 + b t^2 + c t`: the curve as seen from its start, so that moving the curve cannot change its shape.
struct Cubic {
    Vec2 a;
    Vec2 b;
    Vec2 c;

    /// The points are relative to the start.
    Cubic(const Vec2& control1, const Vec2& control2, const Vec2& end)
        : a(end + 3 * (control1 - control2)), b(3 * (control2 - 2 * control1)), c(3 * control1) {}

    Vec2 at(double t) const { return ((a * t + b) * t + c) * t; }
    Vec2 velocity(double t) const { return (a * (3 * t) + 2 * b) * t + c; }
    Vec2 acceleration(double t) const { return a * (6 * t) + 2 * b; }

    /// A chord over a step of h is within `h^2 |acceleration| / 8` of the curve.
    int chordCount(double tolerance) const {
        constexpr double mostChords = 4096;
        const double peak = std::sqrt(std::max(acceleration(0).squaredNorm(), acceleration(1).squaredNorm()));
        return 1 + static_cast<int>(std::min(mostChords, std::sqrt(peak / (8 * tolerance))));
    }
};

}  // namespace kiln

// Premultiplied colours, and differences between them, in unrounded 8-bit levels.
#pragma once

#include <algorithm>
#include <cmath>

namespace kiln::seams {

/// Up to this many levels are rounding, not a fault.
inline constexpr float visibleLevels = 2;

struct Levels {
    float r = 0;
    float g = 0;
    float b = 0;
    float a = 0;
};

inline Levels operator+(Levels x, Levels y) { return {x.r + y.r, x.g + y.g, x.b + y.b, x.a + y.a}; }
inline Levels operator-(Levels x, Levels y) { return {x.r - y.r, x.g - y.g, x.b - y.b, x.a - y.a}; }
inline Levels operator*(Levels x, float scale) { return {x.r * scale, x.g * scale, x.b * scale, x.a * scale}; }
inline Levels& operator+=(Levels& x, Levels y) { return x = x + y; }

inline float dot(Levels x, Levels y) { return x.r * y.r + x.g * y.g + x.b * y.b + x.a * y.a; }

/// The size of the largest channel.
inline float magnitude(Levels x) {
    return std::max(std::max(std::abs(x.r), std::abs(x.g)), std::max(std::abs(x.b), std::abs(x.a)));
}

inline bool isVisible(Levels difference) { return magnitude(difference) > visibleLevels; }

}  // namespace kiln::seams

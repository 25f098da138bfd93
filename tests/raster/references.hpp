// Pictures for the rasterizer's tests to draw, and slow, plain ways to work out what they should look like.
#pragma once

#include <cairo.h>

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "ref/raster/canvas.hpp"

namespace kiln::test {

using Polygon = std::vector<Vec2>;

/// Seeded numbers that are the same with every standard library.
class Random {
public:
    explicit Random(std::uint32_t seed) : engine_(seed) {}

    double between(double low, double high) { return low + (high - low) * (static_cast<double>(engine_()) / 0x1p32); }
    int below(int count) { return static_cast<int>(engine_() % count); }
    Vec2 point(double low, double high);
    Polygon polygon(int corners, double low, double high);
    /// Lines and cubics in a few contours.
    Path curves(double low, double high);
    Image premultipliedNoise(int width, int height);

private:
    std::mt19937 engine_;
};

Image drawn(int width, int height, const std::function<void(const Canvas&)>& draw);
Image filled(int size, const Path& path, FillRule rule = FillRule::nonZero);
Image drawnByCairo(int width, int height, const std::function<void(cairo_t*)>& draw);

/// The sum of alpha, in pixels.
double coveredArea(const Image& image);

/// The area of a simple polygon inside the pixel at (x, y), by clipping it to the pixel's four sides.
double areaInPixel(const Polygon& polygon, int x, int y);

/// The share of each pixel that is inside, from 256 points of it, no two in one row or column.
std::vector<double> supersampled(int size, const Polygon& polygon, FillRule rule);

/// The same from the exact lengths that are inside on `lines` level lines through each pixel.
std::vector<double> scanned(int size, const Polygon& polygon, FillRule rule, int lines);

struct Difference {
    double worst = 0;
    double mean = 0;
};

/// In levels, of alpha from shares of a pixel.
Difference difference(const Image& image, const std::vector<double>& shares);
/// In levels, over all channels.
Difference difference(const Image& a, const Image& b);

}  // namespace kiln::test

#include "tests/raster/references.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/cairo_path.hpp"

namespace kiln::test {
namespace {

using PlainPolygon = std::vector<std::array<double, 2>>;

/// The part of `polygon` where `sign * (coordinate - limit)` is not negative.
PlainPolygon clippedTo(const PlainPolygon& polygon, int axis, double limit, double sign) {
    PlainPolygon kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const auto& a = polygon[i];
        const auto& b = polygon[(i + 1) % polygon.size()];
        const double fromA = sign * (a[axis] - limit);
        const double fromB = sign * (b[axis] - limit);
        if (fromA >= 0) kept.push_back(a);
        if ((fromA < 0) == (fromB < 0)) continue;
        const double t = fromA / (fromA - fromB);
        kept.push_back({a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t});
    }
    return kept;
}

PlainPolygon plain(const Polygon& polygon) {
    PlainPolygon corners;
    for (const Vec2& corner : polygon) corners.push_back({corner.x(), corner.y()});
    return corners;
}

/// The stretches of the level line at `y` that are inside.
std::vector<std::pair<double, double>> insideAlong(const PlainPolygon& polygon, FillRule rule, double y) {
    std::vector<std::pair<double, int>> crossings;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const auto& [ax, ay] = polygon[i];
        const auto& [bx, by] = polygon[(i + 1) % polygon.size()];
        if ((ay <= y) != (by <= y)) crossings.emplace_back(ax + (bx - ax) * (y - ay) / (by - ay), ay < by ? 1 : -1);
    }
    std::ranges::sort(crossings);
    std::vector<std::pair<double, double>> stretches;
    int winding = 0;
    for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
        winding += crossings[i].second;
        const bool inside = rule == FillRule::nonZero ? winding != 0 : winding % 2 != 0;
        if (inside) stretches.emplace_back(crossings[i].first, crossings[i + 1].first);
    }
    return stretches;
}

}  // namespace

Vec2 Random::point(double low, double high) {
    const double x = between(low, high);
    return {x, between(low, high)};
}

Polygon Random::polygon(int corners, double low, double high) {
    Polygon points(corners);
    for (Vec2& corner : points) corner = point(low, high);
    return points;
}

Path Random::curves(double low, double high) {
    Path path;
    for (int segment = 0; segment < 8; ++segment) {
        const Polygon points = polygon(3, low, high);
        switch (below(5)) {
        case 0: path.close().moveTo(points[0]); break;
        case 1:
        case 2: path.lineTo(points[0]); break;
        default: path.cubicTo(points[0], points[1], points[2]);
        }
    }
    return path;
}

Image Random::premultipliedNoise(int width, int height) {
    Image image(width, height);
    for (Rgba& pixel : image.pixels()) {
        const int alpha = below(256);
        const auto channel = [&] { return static_cast<std::uint8_t>(below(alpha + 1)); };
        pixel = {channel(), channel(), channel(), static_cast<std::uint8_t>(alpha)};
    }
    return image;
}

Image drawn(int width, int height, const std::function<void(const Canvas&)>& draw) {
    Image image(width, height);
    draw(Canvas(image.view()));
    return image;
}

Image filled(int size, const Path& path, FillRule rule) {
    return drawn(size, size, [&](const Canvas& canvas) { canvas.fill(path, {}, rule); });
}

Image drawnByCairo(int width, int height, const std::function<void(cairo_t*)>& draw) {
    Image image(width, height);
    cairo_surface_t* surface = cairoSurfaceOf(image);
    cairo_t* cairo = cairo_create(surface);
    cairo_set_tolerance(cairo, 0.005);
    draw(cairo);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    return image;
}

double coveredArea(const Image& image) {
    double levels = 0;
    for (const Rgba& pixel : image.pixels()) levels += pixel.a;
    return levels / 255;
}

double areaInPixel(const Polygon& polygon, int x, int y) {
    const PlainPolygon column = clippedTo(clippedTo(plain(polygon), 0, x, 1), 0, x + 1, -1);
    const PlainPolygon part = clippedTo(clippedTo(column, 1, y, 1), 1, y + 1, -1);
    double twice = 0;
    for (std::size_t i = 0; i < part.size(); ++i) {
        const auto& next = part[(i + 1) % part.size()];
        twice += part[i][0] * next[1] - part[i][1] * next[0];
    }
    return std::abs(twice) / 2;
}

std::vector<double> supersampled(int size, const Polygon& polygon, FillRule rule) {
    const PlainPolygon corners = plain(polygon);
    std::vector<double> shares(static_cast<std::size_t>(size) * size);
    for (int line = 0; line < size * 256; ++line) {
        // 99 / 256 is near the golden section, which spreads the points evenly.
        const double offset = (line * 99 % 256 + 0.5) / 256;
        for (const auto& [from, to] : insideAlong(corners, rule, (line + 0.5) / 256)) {
            for (int x = std::max(0, static_cast<int>(std::ceil(from - offset))); x < size && x + offset < to; ++x) {
                shares[line / 256 * size + x] += 1.0 / 256;
            }
        }
    }
    return shares;
}

std::vector<double> scanned(int size, const Polygon& polygon, FillRule rule, int lines) {
    const PlainPolygon corners = plain(polygon);
    std::vector<double> shares(static_cast<std::size_t>(size) * size);
    for (int line = 0; line < size * lines; ++line) {
        for (const auto& [from, to] : insideAlong(corners, rule, (line + 0.5) / lines)) {
            for (int x = std::max(0, static_cast<int>(from)); x < size && x < to; ++x) {
                shares[line / lines * size + x] += (std::min<double>(to, x + 1) - std::max<double>(from, x)) / lines;
            }
        }
    }
    return shares;
}

Difference difference(const Image& image, const std::vector<double>& shares) {
    Difference found;
    for (std::size_t i = 0; i < shares.size(); ++i) {
        const double levels = std::abs(image.pixels()[i].a - 255 * shares[i]);
        found = {std::max(found.worst, levels), found.mean + levels / static_cast<double>(shares.size())};
    }
    return found;
}

Difference difference(const Image& a, const Image& b) {
    Difference found;
    for (std::size_t i = 0; i < a.pixels().size(); ++i) {
        const Rgba p = a.pixels()[i];
        const Rgba q = b.pixels()[i];
        const double levels =
            std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b), std::abs(p.a - q.a)});
        found = {std::max(found.worst, levels), found.mean + levels / static_cast<double>(a.pixels().size())};
    }
    return found;
}

}  // namespace kiln::test

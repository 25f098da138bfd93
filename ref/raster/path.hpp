// Paths of lines and Bezier curves. Angles are in radians and, as y grows downwards, grow clockwise on the screen.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ref/math/geometry.hpp"
#include "ref/raster/rect.hpp"

namespace kiln {

enum class FillRule { nonZero, evenOdd };

/// Every contour starts with a move. Filling closes open contours; stroking does not.
class Path {
public:
    /// These take 1, 1, 3 and 0 points. Quadratic curves and arcs are kept as cubics.
    enum class Verb : std::uint8_t { move, line, cubic, close };

    /// The ready-made shapes all run clockwise, so that a non-zero fill of several is their union.
    static Path rect(const Rect& rect);
    /// The radius shrinks to half of the shorter side.
    static Path roundedRect(const Rect& rect, double radius);
    static Path circle(const Vec2& centre, double radius);
    static Path ellipse(const Vec2& centre, const Vec2& radii, double rotation = 0);

    static Path polygon(std::span<const Vec2> corners);
    static Path line(const Vec2& from, const Vec2& to);

    Path& moveTo(const Vec2& point);
    /// On an empty path, this and the curves start at their own first point.
    Path& lineTo(const Vec2& point);
    Path& quadTo(const Vec2& control, const Vec2& end);
    Path& cubicTo(const Vec2& control1, const Vec2& control2, const Vec2& end);
    /// A line to the start of the arc, and then the arc. A negative sweep runs anticlockwise; one turn is the most.
    Path& arc(const Vec2& centre, double radius, double startAngle, double sweep);
    Path& ellipseArc(const Vec2& centre, const Vec2& radii, double rotation, double startAngle, double sweep);
    Path& close();
    /// Appends the contours of another path.
    Path& add(const Path& other);

    Path transformed(const Transform& transform) const;
    /// The same outline, run the other way.
    Path reversed() const;
    /// The box around all points, control points included.
    Rect controlBounds() const;
    /// Where the next segment starts.
    Vec2 currentPoint() const;

    bool empty() const { return verbs_.empty(); }
    std::span<const Verb> verbs() const { return verbs_; }
    std::span<const Vec2> points() const { return points_; }

private:
    void ensureContour(const Vec2& fallback);

    std::vector<Verb> verbs_;
    std::vector<Vec2> points_;
    std::size_t contourStart_ = 0;
};

}  // namespace kiln

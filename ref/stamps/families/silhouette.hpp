// Builds a silhouette as the union of simple pieces, in any units, and then fits it to a canvas.
#pragma once

#include <array>
#include <vector>

#include "ref/stamps/dice.hpp"
#include "ref/stamps/family.hpp"

namespace kiln::stamps {

/// Fitted shapes keep this far from the sides of their canvas, so that a blur fades out within the padding.
inline constexpr double marginPx = 4;

/// The unit vector that leans `lean` radians to the right of straight up.
inline Vec2 upward(double lean) { return direction(lean - math::pi / 2); }

/// A quarter turn clockwise.
inline Vec2 across(const Vec2& along) { return {-along.y(), along.x()}; }

class Silhouette {
public:
    /// Takes a single contour that does not cross itself, wound either way.
    void add(const Path& piece);
    void polygon(const std::vector<Vec2>& corners) { add(Path::polygon(corners)); }
    /// Between two opposite corners.
    void box(const Vec2& a, const Vec2& b) { add(Path::rect({a.x(), a.y(), b.x() - a.x(), b.y() - a.y()})); }
    void disc(const Vec2& centre, double radius) { add(Path::circle(centre, radius)); }
    /// A straight bar with square ends.
    void bar(const Vec2& from, const Vec2& to, double width) { taper(from, to, width, width); }
    void taper(const Vec2& from, const Vec2& to, double fromWidth, double toWidth);
    /// What lies between two clockwise contours.
    void ring(const Path& outer, const Path& inner) { path_.add(outer).add(inner.reversed()); }
    /// Moves all that has been added so far.
    void transform(const Transform& transform) { path_ = path_.transformed(transform); }

    /// As large as fits, in the middle of the canvas.
    StampShape centred(double size) const { return fitted(size, 0.5); }
    /// As large as fits, at the bottom of the canvas.
    StampShape standing(double size) const { return fitted(size, 1); }

private:
    StampShape fitted(double size, double gapShareAbove) const;

    Path path_;
};

/// What one asteroid rolls.
struct AsteroidPlan {
    struct Wobble {
        int cycles = 0;
        double amplitude = 0;
        double phase = 0;
    };

    /// Of one axis, before the rotation.
    double stretch = 1;
    double rotation = 0;
    std::array<Wobble, 2> wobbles{};
    /// One share of the radius for each side.
    std::vector<double> noise{};
};

AsteroidPlan planAsteroid(const VariantDice& dice);

/// A soft oblong lump of about radius 1.
Path drawSmoothAsteroid(const AsteroidPlan& plan);

/// Corners at uneven angles, each between `1 - jaggedness` and 1 from the origin.
Path drawJaggedPolygon(const Dice& dice, int corners, double jaggedness);

/// Pointed at both ends. Its middle bows to the right of the line from base to tip by `bow` times its length.
Path drawLeaf(const Vec2& base, const Vec2& tip, double width, double bow);

}  // namespace kiln::stamps

#include "ref/stamps/families/silhouette.hpp"

#include <algorithm>

namespace kiln::stamps {

void Silhouette::add(const Path& piece) {
    // The polygon of the control points is wound as the curve is.
    const std::span<const Vec2> points = piece.points();
    double twiceArea = 0;
    for (std::size_t i = 0; i < points.size(); ++i) twiceArea += across(points[i]).dot(points[(i + 1) % points.size()]);
    path_.add(twiceArea >= 0 ? piece : piece.reversed());
}

void Silhouette::taper(const Vec2& from, const Vec2& to, double fromWidth, double toWidth) {
    const Vec2 half = across((to - from).normalized()) / 2;
    polygon({from - half * fromWidth, to - half * toWidth, to + half * toWidth, from + half * fromWidth});
}

StampShape Silhouette::fitted(double size, double gapShareAbove) const {
    const Rect bounds = path_.controlBounds();
    const double room = size - 2 * marginPx;
    const double scale = room / std::max(bounds.width, bounds.height);
    const Vec2 corner(marginPx + (room - bounds.width * scale) / 2,
                      marginPx + (room - bounds.height * scale) * gapShareAbove);
    return {path_.transformed(translation(corner - Vec2(bounds.x, bounds.y) * scale) * scaling(scale, scale))};
}

AsteroidPlan planAsteroid(const VariantDice& dice) {
    AsteroidPlan plan{.stretch = dice.spread("stretch", 0.55, 1.55),
                      .rotation = dice.between("rotation", 0, math::tau)};
    plan.wobbles = {{{3, dice.between("three lobes", 0.06, 0.14), dice.between("three phase", 0, math::tau)},
                     {5, dice.between("five lobes", 0.05, 0.09), dice.between("five phase", 0, math::tau)}}};
    const int sides = dice.count("sides", 22, 30);
    for (int i = 0; i < sides; ++i) plan.noise.push_back(dice.part("corner", i).around("noise", 0.06));
    return plan;
}

Path drawSmoothAsteroid(const AsteroidPlan& plan) {
    const int sides = static_cast<int>(plan.noise.size());
    std::vector<Vec2> corners;
    for (int i = 0; i < sides; ++i) {
        const double angle = math::tau * i / sides;
        double radius = 1 + plan.noise[i];
        for (const auto& wobble : plan.wobbles)
            radius += wobble.amplitude * math::sin(wobble.cycles * angle + wobble.phase);
        corners.emplace_back(direction(angle) * radius);
    }
    // Each corner is rounded off between the middles of its two sides.
    Path path;
    path.moveTo((corners.back() + corners.front()) / 2);
    for (int i = 0; i < sides; ++i) path.quadTo(corners[i], (corners[i] + corners[(i + 1) % sides]) / 2);
    return path.close().transformed(rotation(plan.rotation) * scaling(plan.stretch, 1));
}

Path drawJaggedPolygon(const Dice& dice, int corners, double jaggedness) {
    Path path;
    for (int i = 0; i < corners; ++i) {
        const Dice corner = dice.part("corner", i);
        const double angle = math::tau * (i + corner.around("angle", 0.45)) / corners;
        // Odd corners lean to the deep half of the range, so that no roll gives a smooth lump.
        const double depth = i % 2 == 0 ? corner.between("depth", 0, 0.55) : corner.between("depth", 0.3, 1);
        path.lineTo(direction(angle) * (1 - jaggedness * depth));
    }
    return path.close();
}

Path drawLeaf(const Vec2& base, const Vec2& tip, double width, double bow) {
    const Vec2 along = tip - base;
    const auto control = [&](double share, double aside) -> Vec2 {
        return base + along * share + across(along) * (bow * 4 / 3) + across(along.normalized()) * (aside * width);
    };
    Path path;
    path.moveTo(base).cubicTo(control(0.25, -0.8), control(0.7, -0.5), tip);
    return path.cubicTo(control(0.7, 0.5), control(0.25, 0.8), base).close();
}

}  // namespace kiln::stamps

#include "ref/raster/path.hpp"

#include <algorithm>
#include <cmath>

#include "ref/math/elementary.hpp"

namespace kiln {
namespace {

/// A cubic strays from an arc of a sixteenth of a turn by 7e-8 of the radius.
constexpr double widestArcPiece = math::tau / 16;

/// The same rectangle with sides that are not negative.
Rect upright(const Rect& rect) {
    return {std::min(rect.x, rect.right()), std::min(rect.y, rect.bottom()), std::abs(rect.width),
            std::abs(rect.height)};
}

}  // namespace

Path Path::rect(const Rect& rect) {
    const Rect box = upright(rect);
    const Vec2 corners[] = {{box.x, box.y}, {box.right(), box.y}, {box.right(), box.bottom()}, {box.x, box.bottom()}};
    return polygon(corners);
}

Path Path::roundedRect(const Rect& rect, double radius) {
    const Rect box = upright(rect);
    const double r = std::min({radius, box.width / 2, box.height / 2});
    if (r <= 0) return Path::rect(box);
    constexpr double quarter = math::tau / 4;
    Path path;
    path.arc({box.right() - r, box.y + r}, r, -quarter, quarter);
    path.arc({box.right() - r, box.bottom() - r}, r, 0, quarter);
    path.arc({box.x + r, box.bottom() - r}, r, quarter, quarter);
    path.arc({box.x + r, box.y + r}, r, 2 * quarter, quarter);
    path.close();
    return path;
}

Path Path::circle(const Vec2& centre, double radius) { return ellipse(centre, {radius, radius}); }

Path Path::ellipse(const Vec2& centre, const Vec2& radii, double rotation) {
    Path path;
    path.ellipseArc(centre, radii.cwiseAbs(), rotation, 0, math::tau);
    path.points_.back() = path.points_.front();
    path.close();
    return path;
}

Path Path::polygon(std::span<const Vec2> corners) {
    Path path;
    path.verbs_.reserve(corners.size() + 1);
    path.points_.reserve(corners.size());
    for (const Vec2& corner : corners) path.lineTo(corner);
    path.close();
    return path;
}

Path Path::line(const Vec2& from, const Vec2& to) {
    Path path;
    path.moveTo(from).lineTo(to);
    return path;
}

Path& Path::moveTo(const Vec2& point) {
    contourStart_ = points_.size();
    verbs_.push_back(Verb::move);
    points_.push_back(point);
    return *this;
}

Path& Path::lineTo(const Vec2& point) {
    if (empty()) return moveTo(point);
    ensureContour(point);
    verbs_.push_back(Verb::line);
    points_.push_back(point);
    return *this;
}

Path& Path::quadTo(const Vec2& control, const Vec2& end) {
    ensureContour(control);
    const Vec2 start = currentPoint();
    return cubicTo(start + (control - start) * (2.0 / 3), end + (control - end) * (2.0 / 3), end);
}

Path& Path::cubicTo(const Vec2& control1, const Vec2& control2, const Vec2& end) {
    ensureContour(control1);
    verbs_.push_back(Verb::cubic);
    points_.insert(points_.end(), {control1, control2, end});
    return *this;
}

Path& Path::arc(const Vec2& centre, double radius, double startAngle, double sweep) {
    return ellipseArc(centre, {radius, radius}, 0, startAngle, sweep);
}

Path& Path::ellipseArc(const Vec2& centre, const Vec2& radii, double rotation, double startAngle, double sweep) {
    const Vec2 axis = direction(rotation);
    const Vec2 axisX = axis * radii.x();
    const Vec2 axisY = Vec2(-axis.y(), axis.x()) * radii.y();
    const auto point = [&](const Vec2& unit) -> Vec2 { return centre + axisX * unit.x() + axisY * unit.y(); };
    const auto tangent = [&](const Vec2& unit) -> Vec2 { return axisY * unit.x() - axisX * unit.y(); };

    sweep = std::clamp(sweep, -math::tau, math::tau);
    const double needed = std::ceil(std::abs(sweep) / widestArcPiece - 1e-9);
    const int pieces = needed > 1 ? static_cast<int>(needed) : 1;
    const double handle = 4.0 / 3 * math::tan(sweep / pieces / 4);

    Vec2 from = direction(startAngle);
    lineTo(point(from));
    for (int piece = 1; piece <= pieces; ++piece) {
        const Vec2 to = direction(startAngle + sweep * piece / pieces);
        cubicTo(point(from) + tangent(from) * handle, point(to) - tangent(to) * handle, point(to));
        from = to;
    }
    return *this;
}

Path& Path::close() {
    if (!empty() && verbs_.back() != Verb::close) verbs_.push_back(Verb::close);
    return *this;
}

Path& Path::add(const Path& other) {
    if (&other == this) return add(Path(other));
    if (!other.empty()) contourStart_ = points_.size() + other.contourStart_;
    verbs_.insert(verbs_.end(), other.verbs_.begin(), other.verbs_.end());
    points_.insert(points_.end(), other.points_.begin(), other.points_.end());
    return *this;
}

Path Path::transformed(const Transform& transform) const {
    Path path = *this;
    for (Vec2& point : path.points_) point = transform * point;
    return path;
}

Path Path::reversed() const {
    Path path;
    auto point = points_.rbegin();
    for (auto verb = verbs_.rbegin(); verb != verbs_.rend(); ++verb) {
        const bool closed = *verb == Verb::close;
        if (closed) ++verb;
        path.moveTo(*point++);
        for (; *verb != Verb::move; ++verb) {
            const int count = *verb == Verb::cubic ? 3 : 1;
            path.verbs_.push_back(*verb);
            path.points_.insert(path.points_.end(), point, point + count);
            point += count;
        }
        if (closed) path.close();
    }
    return path;
}

Rect Path::controlBounds() const {
    if (empty()) return {};
    Vec2 low = points_.front();
    Vec2 high = low;
    for (const Vec2& point : points_) {
        low = low.cwiseMin(point);
        high = high.cwiseMax(point);
    }
    return {low.x(), low.y(), high.x() - low.x(), high.y() - low.y()};
}

Vec2 Path::currentPoint() const {
    if (empty()) return {0, 0};
    return verbs_.back() == Verb::close ? points_[contourStart_] : points_.back();
}

void Path::ensureContour(const Vec2& fallback) {
    if (empty()) {
        moveTo(fallback);
    } else if (verbs_.back() == Verb::close) {
        moveTo(currentPoint());
    }
}

}  // namespace kiln

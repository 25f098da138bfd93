#include "ref/raster/outline.hpp"

#include <algorithm>
#include <cmath>

#include "ref/raster/cubic.hpp"

namespace kiln {
namespace {

/// Cuts contours into chains wherever they turn from going down to going up, or back.
class ChainBuilder {
public:
    explicit ChainBuilder(Outline& outline) : points_(outline.points), chains_(outline.chains) {}

    void moveTo(FixedPoint point) {
        start_ = point;
        beginChain(point);
    }

    [[gnu::always_inline]] void lineTo(FixedPoint point) {
        const Fixed descent = point.y - last_.y;
        if (descent * direction_ <= 0 && descent != 0) turn(descent > 0 ? 1 : -1);
        points_.push_back(point);
        last_ = point;
    }

    void cubicTo(FixedPoint control1, FixedPoint control2, FixedPoint end) {
        const FixedPoint start = last_;
        const auto fromStart = [&](FixedPoint point) {
            return Vec2(static_cast<double>(point.x - start.x), static_cast<double>(point.y - start.y));
        };
        const Cubic cubic(fromStart(control1), fromStart(control2), fromStart(end));
        const int chords = cubic.chordCount(chordTolerancePx * fixedOne);
        const double step = 1.0 / chords;
        // A chord always cuts inside its curve. Pushing its ends out by two thirds of the gap gives the area back,
        // and that is the curve less `push` times its acceleration.
        const double push = step * step / 12;
        const Vec2 linear = cubic.c - cubic.a * (6 * push);
        const Vec2 constant = cubic.b * (-2 * push);
        for (int chord = 1; chord < chords; ++chord) {
            const double t = chord * step;
            const auto offset = [&](int axis) -> Fixed {
                return std::llrint(((cubic.a[axis] * t + cubic.b[axis]) * t + linear[axis]) * t + constant[axis]);
            };
            lineTo({start.x + offset(0), start.y + offset(1)});
        }
        lineTo(end);
    }

    void closeContour() {
        if (last_.x != start_.x || last_.y != start_.y) lineTo(start_);
        endChain();
    }

private:
    void beginChain(FixedPoint point) {
        begin_ = points_.size();
        points_.push_back(point);
        last_ = point;
    }

    void turn(int direction) {
        if (direction_ != 0) {
            endChain();
            beginChain(last_);
        }
        direction_ = direction;
    }

    void endChain() {
        if (direction_ < 0) std::reverse(points_.begin() + static_cast<std::ptrdiff_t>(begin_), points_.end());
        if (direction_ != 0) chains_.push_back({begin_, points_.size(), direction_});
        direction_ = 0;
    }

    std::vector<FixedPoint>& points_;
    std::vector<Chain>& chains_;
    FixedPoint start_;
    FixedPoint last_;
    std::size_t begin_ = 0;
    /// 0 while the chain is level.
    int direction_ = 0;
};

/// None when one of them is not finite.
std::vector<FixedPoint> snappedPoints(const Path& path, const Transform& transform) {
    const auto snap = [](double px) -> Fixed {
        return std::llrint(std::clamp(px, -farthestPx, farthestPx) * fixedOne);
    };
    std::vector<FixedPoint> snapped;
    snapped.reserve(path.points().size());
    for (const Vec2& point : path.points()) {
        const Vec2 placed = transform * point;
        if (!std::isfinite(placed.x()) || !std::isfinite(placed.y())) return {};
        snapped.push_back({snap(placed.x()), snap(placed.y())});
    }
    return snapped;
}

/// With room for the ends of chords, which lie a little outside their curves.
PixelBox boxAround(const std::vector<FixedPoint>& points) {
    constexpr Fixed room = fixedOne / 64;
    FixedPoint low = points.front();
    FixedPoint high = low;
    for (const FixedPoint& point : points) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
    const auto pixel = [](Fixed value) { return static_cast<int>(value >> fixedBits); };
    return {pixel(low.x - room), pixel(low.y - room), pixel(high.x + room) + 1, pixel(high.y + room) + 1};
}

}  // namespace

Outline makeOutline(const Path& path, const Transform& transform, const PixelBox& window) {
    const std::vector<FixedPoint> controls = snappedPoints(path, transform);
    if (controls.empty()) return {};
    Outline outline{.box = intersection(boxAround(controls), window)};
    if (outline.box.empty()) return {};
    outline.points.reserve(8 * controls.size());
    outline.chains.reserve(path.verbs().size());

    ChainBuilder builder(outline);
    const FixedPoint* next = controls.data();
    for (const Path::Verb verb : path.verbs()) {
        switch (verb) {
        case Path::Verb::move:
            builder.closeContour();
            builder.moveTo(*next++);
            break;
        case Path::Verb::line: builder.lineTo(*next++); break;
        case Path::Verb::cubic:
            builder.cubicTo(next[0], next[1], next[2]);
            next += 3;
            break;
        case Path::Verb::close: break;
        }
    }
    builder.closeContour();

    std::ranges::sort(outline.chains, {}, [&](const Chain& chain) { return outline.points[chain.begin].y; });
    return outline;
}

}  // namespace kiln

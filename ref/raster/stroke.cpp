// A stroke is the union of a four-sided piece for each segment, the joins and the caps. Its outline runs down one side
// of a contour and back up the other, and adds up to those pieces all wound the same way.
#include "ref/raster/stroke.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "ref/math/elementary.hpp"
#include "ref/raster/cubic.hpp"

namespace kiln {
namespace {

/// A straight piece of a contour. A chord of a curve has the curve's own directions at its ends.
struct StrokeSegment {
    Vec2 from;
    Vec2 to;
    Vec2 startDirection;
    Vec2 endDirection;
    double length = 0;
    /// Whether each end is inside a curve, where the stroke's join does not apply.
    bool smoothStart = false;
    bool smoothEnd = false;

    StrokeSegment reversed() const {
        return {to, from, -endDirection, -startDirection, length, smoothEnd, smoothStart};
    }
};

class Stroker {
public:
    Stroker(const Stroke& stroke, double scale)
        : stroke_(stroke), radius_(stroke.width / 2), tolerance_(chordTolerancePx / scale) {}

    Path outlineOf(const Path& path) {
        const Vec2* next = path.points().data();
        for (const Path::Verb verb : path.verbs()) {
            switch (verb) {
            case Path::Verb::move:
                finishContour(false);
                start_ = pen_ = *next++;
                break;
            case Path::Verb::line: addLine(*next++); break;
            case Path::Verb::cubic:
                addCubic(next[0], next[1], next[2]);
                next += 3;
                break;
            case Path::Verb::close:
                addLine(start_);
                finishContour(true);
                break;
            }
        }
        finishContour(false);
        return std::move(outline_);
    }

private:
    /// Returns false for a line so short that rounding decides its direction; it is left out.
    bool addLine(const Vec2& to) {
        penDown_ = true;
        const double length = (to - pen_).norm();
        if (length < tolerance_ / 1024) return false;
        const Vec2 direction = (to - pen_) / length;
        segments_.push_back({pen_, to, direction, direction, length});
        pen_ = to;
        return true;
    }

    void addCubic(const Vec2& control1, const Vec2& control2, const Vec2& end) {
        const Vec2 start = pen_;
        const Cubic cubic(control1 - start, control2 - start, end - start);
        const int chords = cubic.chordCount(tolerance_);
        for (int chord = 0; chord < chords; ++chord) {
            const double from = static_cast<double>(chord) / chords;
            const double to = static_cast<double>(chord + 1) / chords;
            if (!addLine(chord + 1 == chords ? end : Vec2(start + cubic.at(to)))) continue;
            StrokeSegment& segment = segments_.back();
            segment.smoothStart = chord > 0;
            segment.smoothEnd = chord + 1 < chords;
            followCurve(segment, cubic.velocity(from).normalized(), cubic.velocity(to).normalized());
        }
    }

    /// A bend tighter than the stroke is wide would twist the piece inside out; there the chord stays a rectangle.
    void followCurve(StrokeSegment& chord, const Vec2& startDirection, const Vec2& endDirection) const {
        const double turn = (startDirection - chord.startDirection).norm() + (endDirection - chord.endDirection).norm();
        constexpr double sharpestTurn = 0.5;
        if (turn > sharpestTurn || turn * radius_ > chord.length) return;
        chord.startDirection = startDirection;
        chord.endDirection = endDirection;
    }

    void finishContour(bool closed) {
        if (segments_.empty() && penDown_ && stroke_.cap != LineCap::butt) {
            segments_.push_back({pen_, pen_, {1, 0}, {1, 0}});
            closed = false;
        }
        if (!segments_.empty()) addBothSides(closed);
        segments_.clear();
        penDown_ = false;
    }

    /// The sides of a closed contour are two contours. Those of an open one are joined by its caps.
    void addBothSides(bool closed) {
        Path sides[2];
        for (int side = 0; side < 2; ++side) {
            Path& contour = sides[closed ? side : 0];
            if (!closed) contour.lineTo(segments_.front().from + offset(segments_.front().startDirection));
            for (std::size_t i = 1; i < segments_.size(); ++i) addJoin(contour, segments_[i - 1], segments_[i]);
            if (closed) {
                addJoin(contour, segments_.back(), segments_.front());
            } else {
                addCap(contour, segments_.back().to, segments_.back().endDirection);
            }
            std::ranges::reverse(segments_);
            for (StrokeSegment& segment : segments_) segment = segment.reversed();
        }
        for (Path& contour : sides) outline_.add(contour.close());
    }

    /// From the path to the side that is being drawn, which is on the left on the screen.
    Vec2 offset(const Vec2& direction) const { return {direction.y() * radius_, -direction.x() * radius_}; }

    void addJoin(Path& contour, const StrokeSegment& before, const StrokeSegment& after) const {
        const Vec2& corner = before.to;
        const Vec2& in = before.endDirection;
        const Vec2& out = after.startDirection;
        const double cosine = in.dot(out);
        const double sine = in.x() * out.y() - in.y() * out.x();
        const bool outer = sine >= 0;
        const LineJoin join = before.smoothEnd ? LineJoin::round : stroke_.join;

        // The two sides meet `radius tan(turn / 2)` from the corner, along either segment.
        const auto sidesMeetWithin = [&](double reach) { return radius_ * std::abs(sine) < reach * (1 + cosine); };
        const bool mitred = join == LineJoin::miter && (1 + cosine) * stroke_.miterLimit * stroke_.miterLimit >= 2;
        if (sidesMeetWithin(tolerance_) ||
            (outer ? mitred : sidesMeetWithin(std::min(before.length, after.length) / 2))) {
            contour.lineTo(corner + (offset(in) + offset(out)) / (1 + cosine));
            return;
        }
        if (outer && join == LineJoin::round) return addArc(contour, corner, in, math::atan2(std::abs(sine), cosine));
        contour.lineTo(corner + offset(in));
        if (!outer) contour.lineTo(corner);
        contour.lineTo(corner + offset(out));
    }

    void addCap(Path& contour, const Vec2& end, const Vec2& direction) const {
        if (stroke_.cap == LineCap::round) return addArc(contour, end, direction, math::pi);
        const Vec2 tip = stroke_.cap == LineCap::square ? Vec2(end + direction * radius_) : end;
        contour.lineTo(end + offset(direction)).lineTo(tip + offset(direction)).lineTo(tip - offset(direction));
    }

    void addArc(Path& contour, const Vec2& centre, const Vec2& direction, double sweep) const {
        contour.arc(centre, radius_, math::atan2(-direction.x(), direction.y()), sweep);
    }

    Stroke stroke_;
    double radius_;
    double tolerance_;
    Vec2 start_{0, 0};
    Vec2 pen_{0, 0};
    /// Whether the contour is more than a move. One of no length is then a dot in the shape of the cap.
    bool penDown_ = false;
    std::vector<StrokeSegment> segments_;
    Path outline_;
};

}  // namespace

Path strokeOutline(const Path& path, const Stroke& stroke, double scale) {
    const bool visible = stroke.width > 0 && scale > 0;
    return visible ? Stroker(stroke, scale).outlineOf(path) : Path();
}

}  // namespace kiln

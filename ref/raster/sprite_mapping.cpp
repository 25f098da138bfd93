#include "ref/raster/sprite_mapping.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ref/raster/outline.hpp"

namespace kiln {
namespace {

/// A sprite with more texels than this to a pixel is too thin to see.
constexpr double mostTexelsPerPixel = 1 << 24;

/// For a positive divisor.
std::int64_t divideUp(std::int64_t dividend, std::int64_t divisor) {
    return dividend / divisor + (dividend % divisor > 0 ? 1 : 0);
}

PixelBox boxOfSprite(const Vec2& size, const Transform& placement, double fringe) {
    const Vec2 centre = placement * Vec2(size / 2);
    const Vec2 reach = placement.linear().cwiseAbs() * (size / 2 + Vec2(fringe, fringe));
    const auto pixel = [](double px) { return static_cast<int>(std::floor(std::clamp(px, -farthestPx, farthestPx))); };
    return {pixel(centre.x() - reach.x()), pixel(centre.y() - reach.y()), pixel(centre.x() + reach.x()) + 1,
            pixel(centre.y() + reach.y()) + 1};
}

/// The pixels whose centres are between two corners. Neighbours that share a corner share the decision.
PixelBox boxOfUprightSprite(const Vec2& a, const Vec2& b) {
    const auto pixel = [](double px) {
        return static_cast<int>(std::ceil(snappedPx(std::clamp(px, -farthestPx, farthestPx)) - 0.5));
    };
    const Vec2 low = a.cwiseMin(b);
    const Vec2 high = a.cwiseMax(b);
    return {pixel(low.x()), pixel(low.y()), pixel(high.x()), pixel(high.y())};
}

}  // namespace

std::optional<SpriteMapping> SpriteMapping::of(int width, int height, const Transform& placement, double fringe) {
    const Eigen::Matrix2d toTexels = placement.linear().inverse();
    // Snapped as a path's points are, which hides the rounding of a large translation.
    const Vec2 origin = placement.translation().unaryExpr(&snappedPx);
    const bool usable = (toTexels.array().abs() < mostTexelsPerPixel).all() &&
                        (placement.linear().array().abs() < farthestPx).all() &&
                        (origin.array().abs() < farthestPx).all();
    if (!usable) return std::nullopt;

    SpriteMapping mapping;
    const Vec2 size(width, height);
    if (fringe == 0 && placement(0, 1) == 0 && placement(1, 0) == 0) {
        mapping.box_ = boxOfUprightSprite(origin, placement * size);
        // The box alone is the outline, so rounding along a row must not cut it short.
        fringe = 0.5;
    } else {
        mapping.box_ = boxOfSprite(size, placement, fringe);
    }
    mapping.corner_ = {static_cast<int>(std::floor(origin.x())), static_cast<int>(std::floor(origin.y()))};
    mapping.fractionBits_ = 31 - static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(width, height) + 2)));

    const auto toCentre = [&](int axis) { return 0.5 - (origin[axis] - mapping.corner_[axis]); };
    const Vec2 atCorner = toTexels * Vec2(toCentre(0), toCentre(1));
    const double one = 1 << mapping.fractionBits_;
    for (int axis = 0; axis < 2; ++axis) {
        mapping.axes_[axis] = {(atCorner[axis] + 1) * one, toTexels(axis, 1) * one,
                               std::llrint(toTexels(axis, 0) * one), std::llrint((1 - fringe) * one),
                               std::llrint((size[axis] + 1 + fringe) * one)};
    }
    return mapping;
}

bool SpriteMapping::isCopy() const {
    const auto& [u, v] = axes_;
    const int one = 1 << fractionBits_;
    return u.perColumn == one && u.perRow == 0 && v.perColumn == 0 && v.perRow == one && u.atCorner == 1.5 * one &&
           v.atCorner == 1.5 * one;
}

SpriteMapping::Run SpriteMapping::run(int y, int left, int right) const {
    std::int64_t first = left - corner_[0];
    std::int64_t end = right - corner_[0];
    std::array<std::int64_t, 2> atCornerColumn{};
    for (int i = 0; i < 2; ++i) {
        const Axis& axis = axes_[i];
        constexpr double widest = 0x1p61;
        const std::int64_t at =
            std::llrint(std::clamp(axis.atCorner + axis.perRow * (y - corner_[1]), -widest, widest));
        atCornerColumn[i] = at;
        // Solves begin <= at + column * perColumn < end.
        if (axis.perColumn > 0) {
            first = std::max(first, divideUp(axis.begin - at, axis.perColumn));
            end = std::min(end, divideUp(axis.end - at, axis.perColumn));
        } else if (axis.perColumn < 0) {
            first = std::max(first, divideUp(at - axis.end + 1, -axis.perColumn));
            end = std::min(end, divideUp(at - axis.begin + 1, -axis.perColumn));
        } else if (at < axis.begin || at >= axis.end) {
            return {};
        }
    }
    if (first >= end) return {};
    const auto start = [&](int i) {
        return static_cast<std::uint32_t>(atCornerColumn[i] + first * axes_[i].perColumn);
    };
    const auto step = [&](int i) { return static_cast<std::uint32_t>(axes_[i].perColumn); };
    return {static_cast<int>(first + corner_[0]),
            static_cast<int>(end - first),
            {start(0), start(1), step(0), step(1), fractionBits_}};
}

}  // namespace kiln

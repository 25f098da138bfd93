// Points and affine transforms of the plane, on Eigen types.
#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>

#include "ref/math/elementary.hpp"

namespace kiln {

using Vec2 = Eigen::Vector2d;
using Transform = Eigen::AffineCompact2d;

/// The unit vector at an angle from +x towards +y.
inline Vec2 direction(double radians) { return {math::cos(radians), math::sin(radians)}; }

inline Transform translation(const Vec2& offset) { return Transform(Eigen::Translation2d(offset)); }

inline Transform scaling(double x, double y) { return Transform(Eigen::Scaling(x, y)); }

/// Use this and not Eigen's rotations, which call libm.
inline Transform rotation(double radians) {
    const Vec2 axis = direction(radians);
    Transform transform = Transform::Identity();
    transform.linear() << axis.x(), -axis.y(), axis.y(), axis.x();
    return transform;
}

}  // namespace kiln

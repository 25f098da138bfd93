// What one building rolls, in the pixels of its canvas.
#pragma once

#include <vector>

#include "ref/raster/rect.hpp"

namespace kiln::stamps {

/// No part of a building comes nearer than this to the sides of its canvas.
inline constexpr double buildingClearancePx = 2;

struct BuildingPlan {
    /// The shaft runs from the wall to the inner edge of the cap, and no further.
    struct Pipe {
        Rect shaft{};
        Rect cap{};
    };
    struct Greeble {
        Rect box{};
        /// Of its corners: a tank is round, and a shed is not.
        double radius = 0;
    };

    Rect body{};
    std::vector<Pipe> pipes{};
    std::vector<Greeble> greebles{};
    /// The steps of the roof cap from the bottom up, or none.
    std::vector<Rect> roofCap{};
    /// The pole of the antenna mast, its footing and its crossbars, or none.
    std::vector<Rect> mast{};
};

BuildingPlan planBuilding(double size, double seed);

}  // namespace kiln::stamps

// A jump on the border is legitimate when the picture has edges like it inside: its twins. This finds them, and
// compares the border with them.
#pragma once

#include <optional>
#include <vector>

#include "golden/seams/boundary.hpp"

namespace kiln::seams {

/// The crossings, at all the sites of `boundary`, of the straight hard edges that are most like the border.
/// `jumping` holds the sites where the border jumps.
std::vector<Crossing> findTwins(const Boundary& boundary, const Boundary& jumping);

/// Steps from pixel to pixel, or from frame to frame, inside the picture: the twins of a border in grain.
std::vector<Crossing> pixelSteps(const Boundary& boundary);

/// Whether the border is no more than grain: it changes from each pixel to the next, and so does the picture.
bool isGrain(const Boundary& boundary);

/// The border's mean step over that of the strongest twin.
float sizeRatio(const Crossing& border, const std::vector<Crossing>& twins);

bool isLargerThanTwins(const Crossing& border, const std::vector<Crossing>& twins);

/// Compares signed means, in which checks and grain cancel and a gradient or a drift under them does not.
bool isBiased(const Boundary& boundary, const Crossing& border, const std::vector<Crossing>& twins);

/// Whether a texture goes on under every twin and under the shader's own edges past the tile, and not under the border.
bool cutsTexture(const Boundary& boundary, const Crossing& border, const std::vector<Crossing>& twins);

/// What two steps must share to be alike, whichever way round they are.
enum class Likeness {
    /// The difference between their colours, which a texture on top leaves as it is.
    step,
    /// The colours themselves.
    colours,
};

/// For each site, whether its step is further from every twin's than the twins' are from each other's.
std::vector<bool> unlikeTwins(const Crossing& border, const std::vector<Crossing>& twins, Likeness likeness);

}  // namespace kiln::seams

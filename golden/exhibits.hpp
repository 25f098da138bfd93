// Choosing the pictures with which a report shows a fault.
#pragma once

#include <span>
#include <vector>

#include "golden/result.hpp"
#include "ref/bake/sequence.hpp"

namespace kiln {

/// The tile for seam, crease and hazard findings, at the time of the first, and the frames around the wrap for loop,
/// loop-crease and stutter findings. It draws from `sequence`, which is best about 256 pixels wide.
std::vector<Exhibit> faultExhibits(std::span<const Finding> findings, const Sequence& sequence,
                                   Backend backend = Backend::ref);

/// The image made small enough for the list of cases.
Image thumbnailOf(ConstImageView image);

}  // namespace kiln

// Whether the value jumps on the border, and whether that is a fault.
#pragma once

#include <optional>

#include "golden/seams/fault.hpp"

namespace kiln::seams {

/// The sites where the picture jumps, given its crossings of the border at a hair and at a wide hair. Edges that only
/// cross or touch the border are not among them.
Boundary jumpingSites(const Boundary& boundary, const Crossing& near, const Crossing& wide);

/// Nothing when the jump at `jumping`, which is not empty, is one more edge of the pattern.
std::optional<Fault> judgeJump(const Boundary& boundary, const Boundary& jumping);

}  // namespace kiln::seams

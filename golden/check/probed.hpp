// The checks that ask a case's function instead of its pixels: seams, loops and hazards.
#pragma once

#include "golden/check/examination.hpp"

namespace kiln {

/// Runs those that were asked for, and gives each finding a command that shows it.
void checkFunction(Examination& examination);

/// The flags with which `bitkiln render` shows a seam, a crease or a hazard.
std::string renderFlagsShowing(const Finding& finding);

}  // namespace kiln

// The places where GPUs will disagree about a background, as findings.
#pragma once

#include <vector>

#include "ref/background/background.hpp"
#include "ref/bake/finding.hpp"

namespace kiln {

/// Searches each layer with its own parameters and times.
std::vector<Finding> layerHazards(const Background& background, const FrameSet& frames);

}  // namespace kiln

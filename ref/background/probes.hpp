// A background as a function of place and time, for the seam and loop checks.
#pragma once

#include <vector>

#include "ref/background/background.hpp"
#include "ref/bake/probe.hpp"

namespace kiln {

/// The composite, blended without rounding, and then each layer over nothing. A layer that samples those below it
/// sees the real frame, of the size of `frames`: in the composite that of each time, and alone the first, so that only
/// its own motion shows. The only layer of a background as written has no probe of its own.
std::vector<Probe> backgroundProbes(const Background& background, const FrameSet& frames);

}  // namespace kiln

// Looks for colour above alpha in a composite, which the straight alpha of a PNG cannot hold.
#pragma once

#include <optional>
#include <string>

#include "ref/background/background.hpp"

namespace kiln {

/// What to tell the author, when a few small frames show some.
std::optional<std::string> lostColourWarning(const Background& background, int loopFrames);

}  // namespace kiln

// Runs recursive compiler code on a stack of a known size, whichever thread asks for it.
#pragma once

#include <functional>

namespace kiln {

/// Waits for `work`, and throws what it throws. The stack holds any syntax tree within the limits.
void runOnDeepStack(const std::function<void()>& work);

}  // namespace kiln

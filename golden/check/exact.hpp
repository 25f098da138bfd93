// Holding a case's CPU output to its golden, byte for byte.
#pragma once

#include "golden/check/examination.hpp"
#include "golden/store.hpp"

namespace kiln {

/// Compares the picture and the side files, and then, when the inputs have changed or under `full`, every sequence.
void checkGolden(Examination& examination, const GoldenStore& store);

}  // namespace kiln

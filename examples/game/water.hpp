// The game's own renderer, which knows nothing of bitkiln. A real one would draw on the GPU and read the frame back.
#pragma once

#include <cstdint>
#include <vector>

/// A square of RGBA bytes, top row first.
std::vector<std::uint8_t> drawWater(int size, float time);

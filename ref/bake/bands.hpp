// Drawing a sequence in bands: a few rows of many frames at once. That keeps memory small, gives threads their work,
// and lets a renderer do what does not depend on time once for all those frames.
#pragma once

#include <functional>
#include <span>

#include "ref/bake/sequence.hpp"

namespace kiln {

inline constexpr int bandRows = 32;
/// Past this many frames to a call, little more work is shared and the band falls out of the cache.
inline constexpr int bandFrames = 16;

/// The rows from `top` down of frame `firstFrame + i` are in `frames[i]`, until the call returns.
using BandVisitor = std::function<void(int firstFrame, int top, std::span<const ImageView> frames)>;

/// Draws every row of the frames from `firstFrame` on, once, and shows it to `visit` on any thread and in any order.
void forEachBand(const Sequence& sequence, Renderer& renderer, int firstFrame, int frameCount,
                 const BandVisitor& visit);

}  // namespace kiln

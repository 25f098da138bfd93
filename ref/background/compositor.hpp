// Draws a background's layers on the CPU. It works through blocks that stay in the cache, each for many frames at
// once, so that whatever does not depend on time is shaded once: a whole layer, or part of a shader.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ref/background/background.hpp"
#include "ref/bake/sequence.hpp"
#include "ref/shader/program.hpp"

namespace kiln {

/// Immutable; many threads may draw at once. What it draws is premultiplied, unless the background is as written.
class Compositor {
public:
    /// Compiles the layers for the size of `frames`.
    Compositor(Background background, const FrameSet& frames, Interpreter interpreter = Interpreter::simd);

    const Background& background() const { return background_; }
    const Program& program(std::size_t layer) const { return programs_[layer]; }
    bool isLayerAnimated(std::size_t layer) const;
    /// Whether the composite of the lowest `layerCount` layers depends on time.
    bool isAnimated(std::size_t layerCount) const { return firstAnimated_ < layerCount; }
    /// True when a layer samples those below it, which rules out `drawRows`.
    bool needsWholeFrames() const;

    /// The rows from `top` down at each of `times`, on the calling thread. The targets have the frame's width.
    void drawRows(int top, std::span<const double> times, std::span<const ImageView> targets) const;

    /// Whole frames of the lowest `layerCount` layers, in parallel.
    std::vector<Image> drawFrames(std::span<const double> times, std::size_t layerCount) const;

private:
    class Strip;

    Background background_;
    int width_;
    int height_;
    std::vector<Program> programs_;
    std::size_t firstAnimated_ = 0;
};

std::unique_ptr<Renderer> openBackground(const Background& background, const FrameSet& frames,
                                         Interpreter interpreter = Interpreter::simd);

}  // namespace kiln

// A background on GL: the same GLSL, blends and RGBA8 targets as the CPU's compositor.
#pragma once

#include <memory>

#include "ref/background/background.hpp"
#include "ref/bake/sequence.hpp"

namespace kiln::gl {

/// Compiles the layers. Throws EnvironmentError without GL, or when the driver cannot do what they ask.
std::unique_ptr<Renderer> openBackground(const Background& background, const FrameSet& frames);

}  // namespace kiln::gl

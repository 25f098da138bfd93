// Reads an image along a straight line, in fixed point, as drawing a transformed sprite does for each row.
#pragma once

#include <cstdint>
#include <span>

#include "ref/image/image.hpp"

namespace kiln {

enum class SpriteFilter { bilinear, nearest };

enum class SpriteEdge {
    /// The sprite fades into transparency over one texel, which antialiases its outline.
    transparent,
    /// The outermost texels reach to the outline, which is hard. Tiles drawn side by side leave no seam.
    clamp,
};

/// Positions are in texels from the sprite's top left corner, plus 1 so that they are never negative, with
/// `fractionBits` bits after the point. Steps may be negative: the sums wrap.
struct SampleLine {
    std::uint32_t u = 0;
    std::uint32_t v = 0;
    std::uint32_t stepU = 0;
    std::uint32_t stepV = 0;
    int fractionBits = 16;
};

/// Fills `samples`. Every position must be within half a texel of the sprite. Bilinear weights have 8 bits.
void sampleLine(ConstImageView sprite, const SampleLine& line, SpriteFilter filter, SpriteEdge edge,
                std::span<Rgba> samples);

}  // namespace kiln

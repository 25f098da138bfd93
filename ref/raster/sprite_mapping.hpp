// Which pixels a transformed sprite reaches, and where in the sprite each of them looks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ref/image/sampling.hpp"
#include "ref/math/geometry.hpp"
#include "ref/raster/rect.hpp"

namespace kiln {

/// Positions are counted from the pixel under the sprite's corner, so they do not depend on where the sprite is or on
/// where a row is cut.
class SpriteMapping {
public:
    struct Run {
        int left = 0;
        int count = 0;
        SampleLine line{};
    };

    /// `placement` takes texels to pixels, and the sprite is drawn `fringe` texels past its sides. There is no mapping
    /// for a placement that is flat or not finite.
    static std::optional<SpriteMapping> of(int width, int height, const Transform& placement, double fringe);

    const PixelBox& box() const { return box_; }

    /// Whether texels fall exactly on pixels, with the first at `corner()`.
    bool isCopy() const;
    const std::array<int, 2>& corner() const { return corner_; }

    /// The pixels of row `y`, from `left` up to `right`, whose centres are on the sprite.
    Run run(int y, int left, int right) const;

private:
    /// One coordinate of the sprite, in the fixed point of a SampleLine.
    struct Axis {
        double atCorner = 0;
        double perRow = 0;
        std::int64_t perColumn = 0;
        std::int64_t begin = 0;
        std::int64_t end = 0;
    };

    std::array<Axis, 2> axes_{};
    std::array<int, 2> corner_{};
    PixelBox box_{};
    int fractionBits_ = 0;
};

}  // namespace kiln

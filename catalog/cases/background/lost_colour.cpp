#include "catalog/cases/background/lost_colour.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ref/background/compositor.hpp"
#include "ref/image/alpha.hpp"

namespace kiln {

std::optional<std::string> lostColourWarning(const Background& background, int loopFrames) {
    constexpr int side = 64;
    if (background.asWritten) return std::nullopt;
    const FrameSet frames{side, side, loopTimes(std::min(2, loopFrames)), loopFrames};
    const Compositor compositor(background, frames);
    const auto losesColour = [&](std::size_t layerCount) {
        return std::ranges::any_of(compositor.drawFrames(frames.times, layerCount),
                                   [](const Image& frame) { return hasColourAboveAlpha(frame); });
    };
    std::size_t layerCount = background.layers.size();
    if (!losesColour(layerCount)) return std::nullopt;
    while (losesColour(layerCount - 1)) --layerCount;
    return fmt::format(
        "from layer \"{}\" on, colour is above alpha, and a PNG cannot hold that; multiply the shader's colour by its "
        "alpha, give the layer \"premultiplied\": false, or put an opaque layer below it",
        background.layers[layerCount - 1].id);
}

}  // namespace kiln

// A backdrop's frame on GL: a textured quad for each sprite, and a pass for each ground.
#pragma once

#include <map>
#include <memory>

#include "gl/pass.hpp"
#include "ref/stamps/backdrop_frame.hpp"

namespace kiln::gl {

class BackdropPainter {
public:
    BackdropPainter(int width, int height);

    /// The result is straight.
    Image render(const BackdropFrame& frame);

private:
    void drawSprite(const BackdropSprite& sprite, double opacity);
    void drawGround(const GroundFill& ground, double opacity);
    const Texture& textureOf(const std::shared_ptr<const Image>& image);

    Texture target_;
    Pass sprites_;
    Pass ground_;
    /// Uploads last until the frame after their last use.
    std::map<std::shared_ptr<const Image>, Texture> thisFrame_;
    std::map<std::shared_ptr<const Image>, Texture> lastFrame_;
};

}  // namespace kiln::gl

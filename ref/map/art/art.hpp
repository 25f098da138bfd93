// What the map draws as shapes on every frame, and what its sprites are made with.
#pragma once

#include <functional>
#include <string_view>

#include "ref/map/art/sprite.hpp"
#include "ref/raster/canvas.hpp"

namespace kiln::tilemap {

inline constexpr Rgba outlineColour = rgb(0x20242e);

/// Text on a dark plate, centred on the origin.
void drawTag(const Canvas& canvas, std::string_view text, double size, Rgba colour);

/// The one style of bubble, with the tip of its tail at the origin.
void drawBubble(const Canvas& canvas, std::string_view text);

/// Gives `draw` a canvas in units of art with the ground at its origin, and keeps the pixels that it touched. Art stays
/// within one and a half tiles of the origin, which is why culling at two never shows.
Sprite drawnSprite(const MapGrid& grid, const std::function<void(const Canvas&)>& draw);

void drawShadow(const Canvas& canvas, double radius);

}  // namespace kiln::tilemap

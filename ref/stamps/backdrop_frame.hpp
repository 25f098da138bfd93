// One view of a backdrop as a list of sprites and fills, which the rasterizer and GL both draw.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ref/raster/canvas.hpp"
#include "ref/stamps/backdrop.hpp"
#include "ref/stamps/stamp.hpp"

namespace kiln {

struct BackdropView {
    int width = 0;
    int height = 0;
    /// Pixels to a world unit.
    double zoom = 1;
    /// The camera, which looks at the pixel corner (`width / 2`, `height / 2`), both rounded down.
    Vec2 centre{0, 0};
};

struct BackdropSprite {
    /// Premultiplied.
    std::shared_ptr<const Image> image;
    /// From its texels to the view's pixels.
    Transform placement;
};

/// A colour across the whole view, clear at one y and solid from another on.
struct GroundFill {
    Rgba tint{};
    double clearY = 0;
    double solidY = 0;
};

/// The sprites in order, and then the ground.
struct LayerFrame {
    std::vector<BackdropSprite> sprites{};
    std::optional<GroundFill> ground{};
    double opacity = 1;
};

struct BackdropFrame {
    /// Straight alpha.
    Rgba sky{};
    std::vector<LayerFrame> layers{};
};

/// What a view of this size costs, wherever it looks.
struct LayerLoad {
    double tiles = 0;
    double stamps = 0;
    /// How many times over the stamps' canvases cover the view.
    double overdraw = 0;
};

LayerLoad layerLoad(const BackdropLayer& layer, const BackdropView& view);

/// Stamps come from the cache, at the power of two of their resolution that is nearest to their size in the view.
LayerFrame layOutLayer(const BackdropLayer& layer, const BackdropView& view, StampCache& cache);

/// The sky and every layer. The layers are laid out, and their stamps baked, in parallel.
BackdropFrame layOutBackdrop(const Backdrop& backdrop, const BackdropView& view, StampCache& cache);

/// Covers the view with a premultiplied tile, on whole pixels so that it stays sharp and its copies meet exactly.
LayerFrame layOutTiles(const std::shared_ptr<const Image>& tile, double parallax, const BackdropView& view);

/// Replaces the pixels of a canvas that has no transform.
void drawBackdrop(const BackdropFrame& frame, const Canvas& canvas);

/// In parallel bands. The result is straight.
Image renderBackdrop(const BackdropFrame& frame, int width, int height);

}  // namespace kiln

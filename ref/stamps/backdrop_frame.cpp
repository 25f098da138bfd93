#include "ref/stamps/backdrop_frame.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ref/base/parallel.hpp"
#include "ref/image/alpha.hpp"

namespace kiln {
namespace {

/// Stamps and the camera are each put on this grid of a pixel, so that their sum is exact and two views that are
/// whole pixels apart agree.
Vec2 onPixelGrid(const Vec2& px) {
    return px.unaryExpr([](double value) { return std::rint(value * 256) / 256; });
}

/// Where the world's origin is in the view.
Vec2 worldOrigin(double parallax, const BackdropView& view) {
    return Vec2(view.width / 2, view.height / 2) - onPixelGrid(view.centre * parallax * view.zoom);
}

double resolutionFor(int bakeSize, double sizePx, double blurPx) {
    constexpr int smallestSide = 8;
    constexpr int largestSide = 1024;
    double resolution = 1;
    while (resolution * bakeSize > sizePx * std::numbers::sqrt2 && resolution * bakeSize >= 2 * smallestSide) {
        resolution /= 2;
    }
    // A blur of a few pixels hides magnification, so there is no need to go past it.
    constexpr double softEnoughPx = 2;
    while (resolution * bakeSize * std::numbers::sqrt2 < sizePx && 2 * resolution * bakeSize <= largestSide &&
           resolution * blurPx < softEnoughPx) {
        resolution *= 2;
    }
    return resolution;
}

/// Nothing for a stamp that is out of view, which is then not baked.
std::optional<BackdropSprite> spriteOf(const BackdropLayer& layer, const PlacedStamp& stamp, const BackdropView& view,
                                       StampCache& cache) {
    const StampVariant& variant = layer.family->variants[stamp.variant];
    const double sizePx = stamp.size * view.zoom;
    const double resolution = resolutionFor(variant.bakeSize, sizePx, layer.blurPx);
    const StampStyle style{layer.tint, layer.blurPx * resolution, resolution};
    const double scale = sizePx / (variant.bakeSize * style.resolution);
    const double half = stampSide(variant, style) / 2.0;
    const bool hangs = layer.ground && layer.ground->ceiling;
    Transform placement = rotation(stamp.angle) * scaling(stamp.mirrored ? -scale : scale, hangs ? -scale : scale);

    const Vec2 centre = worldOrigin(layer.parallax, view) + onPixelGrid(stamp.centre * view.zoom);
    const Vec2 reach = placement.linear().cwiseAbs() * Vec2(half + 1, half + 1);
    if (((centre + reach).array() < 0).any() || centre.x() - reach.x() > view.width ||
        centre.y() - reach.y() > view.height) {
        return std::nullopt;
    }
    placement.translation() = centre - onPixelGrid(placement.linear() * Vec2(half, half));
    return BackdropSprite{cache.getStampCanvas(*layer.family, stamp.variant, style), placement};
}

GroundFill groundFillOf(const Ground& ground, double originY, double zoom) {
    // A ground with no mist still has an antialiased edge.
    const Vec2 heights = onPixelGrid({ground.y * zoom, std::max(1.0, ground.mistPx * zoom)});
    const double solidY = originY + heights[0];
    return {ground.tint, ground.ceiling ? solidY + heights[1] : solidY - heights[1], solidY};
}

/// In world units. The rest is for the padding's rounding, and for the texel over which a sprite fades.
double searchReach(const BackdropLayer& layer, const BackdropView& view) {
    return stampReach(layer) * 1.5 + 2 / view.zoom;
}

void drawGround(const GroundFill& ground, const Canvas& canvas) {
    const PixelBox& box = canvas.clipBox();
    const bool ceiling = ground.solidY < ground.clearY;
    const double top = ceiling ? box.top : std::floor(ground.clearY);
    const double bottom = ceiling ? std::ceil(ground.clearY) : box.bottom;
    if (top >= bottom) return;
    canvas.fillRect({static_cast<double>(box.left), top, static_cast<double>(box.width()), bottom - top},
                    {.colour = ground.tint, .gradient = AlphaGradient{{0, ground.clearY}, {0, ground.solidY}, 0, 1}});
}

}  // namespace

LayerLoad layerLoad(const BackdropLayer& layer, const BackdropView& view) {
    const Vec2 world = Vec2(view.width, view.height) / view.zoom;
    const Vec2 tiles = (world.array() + 2 * searchReach(layer, view)) / layer.tileSize + 1;
    const double perTile = layer.family->baseDensity * layer.density;
    // The stamps that touch the view, times the share of it that one can cover.
    const double side = 2 * stampReach(layer);
    const Vec2 touching = (world.array() + side) / layer.tileSize;
    const double share = std::min(1.0, side / world.x()) * std::min(1.0, side / world.y());
    const double tileCount = layer.ground ? tiles.x() : tiles.prod();
    return {tileCount, tileCount * perTile, (layer.ground ? touching.x() : touching.prod()) * perTile * share};
}

LayerFrame layOutLayer(const BackdropLayer& layer, const BackdropView& view, StampCache& cache) {
    const DefaultFloatEnvironment environment;
    const Vec2 origin = worldOrigin(layer.parallax, view);
    const double reach = searchReach(layer, view);
    const auto tileAt = [&](double world) { return static_cast<int>(std::floor(world / layer.tileSize)); };
    const Vec2 low = -origin / view.zoom;
    const Vec2 high = low + Vec2(view.width, view.height) / view.zoom;
    const int firstRow = layer.ground ? 0 : tileAt(low.y() - reach);
    const int lastRow = layer.ground ? 0 : tileAt(high.y() + reach);

    LayerFrame frame{.opacity = layer.opacity};
    for (int ty = firstRow; ty <= lastRow; ++ty) {
        for (int tx = tileAt(low.x() - reach); tx <= tileAt(high.x() + reach); ++tx) {
            for (const PlacedStamp& stamp : stampsInTile(layer, tx, ty)) {
                if (auto sprite = spriteOf(layer, stamp, view, cache)) frame.sprites.push_back(std::move(*sprite));
            }
        }
    }
    if (layer.ground) frame.ground = groundFillOf(*layer.ground, origin.y(), view.zoom);
    return frame;
}

BackdropFrame layOutBackdrop(const Backdrop& backdrop, const BackdropView& view, StampCache& cache) {
    BackdropFrame frame{backdrop.sky, std::vector<LayerFrame>(backdrop.layers.size())};
    parallelFor(static_cast<int>(frame.layers.size()),
                [&](int index) { frame.layers[index] = layOutLayer(backdrop.layers[index], view, cache); });
    return frame;
}

LayerFrame layOutTiles(const std::shared_ptr<const Image>& tile, double parallax, const BackdropView& view) {
    const DefaultFloatEnvironment environment;
    const Vec2 origin = worldOrigin(parallax, view);
    const auto firstCorner = [](double at, int period) {
        return static_cast<int>(std::floor(at) - std::ceil(std::floor(at) / period) * period);
    };
    LayerFrame frame;
    for (int y = firstCorner(origin.y(), tile->height()); y < view.height; y += tile->height()) {
        for (int x = firstCorner(origin.x(), tile->width()); x < view.width; x += tile->width()) {
            frame.sprites.push_back({tile, translation(Vec2(x, y))});
        }
    }
    return frame;
}

void drawBackdrop(const BackdropFrame& frame, const Canvas& canvas) {
    canvas.clear(premultiplied(frame.sky));
    const PixelBox& box = canvas.clipBox();
    for (const LayerFrame& layer : frame.layers) {
        const Canvas faded = canvas.faded(layer.opacity);
        for (const BackdropSprite& sprite : layer.sprites) {
            // Most sprites miss a band, and this is cheaper than letting the canvas find that out.
            const Vec2 size(sprite.image->width(), sprite.image->height());
            const double middle = (sprite.placement * Vec2(size / 2)).y();
            const double reach = sprite.placement.linear().row(1).cwiseAbs().dot(size / 2 + Vec2(1, 1));
            if (middle + reach < box.top || middle - reach > box.bottom) continue;
            faded.transformed(sprite.placement).drawSpriteAt(*sprite.image, {0, 0});
        }
        if (layer.ground) drawGround(*layer.ground, faded);
    }
}

Image renderBackdrop(const BackdropFrame& frame, int width, int height) {
    constexpr int bandRows = 64;
    Image image(width, height);
    parallelFor((height + bandRows - 1) / bandRows, [&](int index) {
        const int top = index * bandRows;
        const ImageView band = image.view().part(0, top, width, std::min(bandRows, height - top));
        drawBackdrop(frame, Canvas(band, 0, top));
        unpremultiply(band);
    });
    return image;
}

}  // namespace kiln

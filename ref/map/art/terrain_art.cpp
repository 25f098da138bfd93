#include <algorithm>
#include <cmath>

#include "ref/map/art/art.hpp"
#include "ref/map/camera.hpp"

// A tile is two pieces that are a little larger than it: a rim, and a body that covers the rims of its own kind. What
// is left of the rims outlines each region, so shores and paths need no tiles for their edges.

namespace kiln::tilemap {
namespace {

enum class Detail { ripples, specks, tufts, flowers, flagstones, furrows, planks };

struct TerrainStyle {
    Rgba body;
    Rgba rim;
    Rgba accent;
    Detail detail;

    bool isBuilt() const { return detail == Detail::furrows || detail == Detail::planks; }
};

constexpr std::array<TerrainStyle, terrainNames.size()> terrainStyles = {{
    {rgb(0x2f74b5), rgb(0x24598c), rgb(0x4a8fcb), Detail::ripples},
    {rgb(0x4aa0d5), rgb(0x3c89c5), rgb(0x8fd0ef), Detail::ripples},
    {rgb(0xe8d49a), rgb(0xbfe6f2), rgb(0xcfb77a), Detail::specks},
    {rgb(0xb08a5c), rgb(0xc9ab77), rgb(0x93704a), Detail::specks},
    {rgb(0x7dba5a), rgb(0x5b9346), rgb(0x63a14a), Detail::tufts},
    {rgb(0x93c963), rgb(0x87c15e), rgb(0x76b052), Detail::flowers},
    {rgb(0x9da3ad), rgb(0x6c727f), rgb(0x8a909c), Detail::flagstones},
    {rgb(0x7d5a3c), rgb(0x5c412b), rgb(0x67492f), Detail::furrows},
    {rgb(0xcb9c62), rgb(0x7a5533), rgb(0xab7e49), Detail::planks},
}};

constexpr int terrainVariants = 6;

/// From 0 to 1.
double chance(int variant, int index) { return variantSeed({variant + 1, index + 1}) / 65535.0; }

/// The tile around the origin, grown by `growth` and with a bulge on each side.
Path tileBlob(const TerrainStyle& style, int variant, double growth) {
    const double half = 0.5 + growth + (style.isBuilt() ? 0.02 : 0.07);
    Path blob = Path::roundedRect({-half, -half, 2 * half, 2 * half}, growth + (style.isBuilt() ? 0 : 0.2));
    for (int side = 0; side < 4 && !style.isBuilt(); ++side) {
        const Path bulge = Path::ellipse({0.45, 0.3 * chance(variant, side) - 0.15},
                                         {0.14 + 0.06 * chance(variant, side + 4) + growth, 0.3 + growth});
        blob.add(bulge.transformed(rotation(side * math::tau / 4)));
    }
    return blob;
}

/// Upright marks, in units of art.
void drawMark(const Canvas& canvas, const TerrainStyle& style, int index) {
    const Stroke pen{1.1, LineJoin::round, LineCap::round};
    Path path;
    if (style.detail == Detail::ripples) {
        canvas.stroke(path.moveTo({-4, 0}).quadTo({-2, 1.8}, {0, 0}).quadTo({2, 1.8}, {4, 0}), pen, {style.accent});
    } else if (style.detail == Detail::specks) {
        canvas.fill(Path::ellipse({0, 0}, {0.9 + 0.3 * (index % 3), 0.8}), {style.accent});
    } else if (style.detail == Detail::flowers && index % 2 == 0) {
        canvas.fill(Path::circle({0, 0}, 1.7), {index % 4 == 0 ? rgb(0xfffbea) : rgb(0xf7b6d2)});
        canvas.fill(Path::circle({0, 0}, 0.7), {rgb(0xf2b632)});
    } else {
        path.moveTo({-2.4, -1.5})
            .lineTo({-1.4, 1})
            .moveTo({0, -2.5})
            .lineTo({0, 1})
            .moveTo({2.4, -1.5})
            .lineTo({1.4, 1});
        canvas.stroke(path, pen, {style.accent});
    }
}

void drawTerrainDetail(const Canvas& world, const MapGrid& grid, const TerrainStyle& style, int variant) {
    const Transform toWorld = tilesToWorld(grid);
    const Canvas ground = world.transformed(toWorld);
    const auto upright = [&](const Vec2& at) { return world.translated(toWorld * at).scaled(artUnit(grid)); };
    const auto spot = [&](int i) {
        return Vec2(0.44 * chance(variant, 10 + i) - 0.22, 0.44 * chance(variant, 20 + i) - 0.22);
    };
    switch (style.detail) {
    case Detail::planks:
        for (int row = 0; row < 4; ++row) {
            ground.fillRect({-0.52, row / 4.0 - 0.39, 1.04, 0.03}, {style.accent});
            if (row == 3) break;
            ground.fillRect({0.8 * chance(variant, row) - 0.4, row / 4.0 - 0.39, 0.03, 0.25}, {style.accent});
        }
        break;
    case Detail::furrows:
        for (const double y : {-0.25, 0.25}) {
            ground.fillRect({-0.52, y, 1.04, 0.14}, {style.accent});
            for (const double x : {-0.25, 0.25}) {
                drawMark(upright({x, y}).scaled(1.5),
                         {.body = {}, .rim = {}, .accent = rgb(0x9bd65c), .detail = Detail::tufts}, 0);
            }
        }
        break;
    case Detail::flagstones:
        ground.translated(spot(0) / 2).fill(Path::roundedRect({-0.2, -0.16, 0.26, 0.18}, 0.07), {style.accent});
        ground.translated(spot(1) / 3).fill(Path::roundedRect({0.02, 0.08, 0.2, 0.14}, 0.06), {rgb(0xb0b6bf)});
        break;
    default:
        for (int i = 0; i < (style.detail == Detail::specks ? 3 : (variant + 1) / 3); ++i) {
            drawMark(upright(spot(i)), style, variant + i);
        }
    }
}

TilePiece drawnPiece(const MapGrid& grid, int depth, const std::function<void(const Canvas&)>& draw) {
    const int marginX = (grid.tileWidth + 3) / 4;
    const int marginY = (grid.tileHeight * 5 + 15) / 16;
    TilePiece piece{Image(grid.tileWidth + 2 * marginX, grid.tileHeight + 2 * marginY), -marginX, -marginY, depth};
    draw(Canvas(piece.image.view()).translated(Vec2(piece.image.width(), piece.image.height()) / 2));
    return piece;
}

}  // namespace

TerrainTextureMap terrainArt(const MapGrid& grid) {
    const Transform toWorld = tilesToWorld(grid);
    TerrainTextureMap textures;
    for (int index = 0; index < std::ssize(terrainStyles); ++index) {
        const TerrainStyle& style = terrainStyles[index];
        for (int variant = 0; variant < terrainVariants; ++variant) {
            TileTexture& texture = textures.variants[index + 1].emplace_back();
            texture.push_back(drawnPiece(grid, 2 * index, [&](const Canvas& world) {
                const Canvas lowered = world.translated({0, 0.04 * grid.tileHeight});
                lowered.transformed(toWorld).fill(tileBlob(style, variant, 0.06), {style.rim});
            }));
            texture.push_back(drawnPiece(grid, 2 * index + 1, [&](const Canvas& world) {
                world.transformed(toWorld).fill(tileBlob(style, variant, 0), {style.body});
                drawTerrainDetail(world, grid, style, variant);
            }));
        }
    }
    return textures;
}

}  // namespace kiln::tilemap

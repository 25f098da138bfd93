// A backdrop is layers of stamps scattered over an endless world, each sliding past the camera at its own rate.
// World units are the pixels of the camera's declared size, and y grows downwards.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ref/stamps/family.hpp"

namespace kiln {

/// From the furthest to the nearest.
enum class Slot { back, mid, near, fg };

struct SlotDefaults {
    double blurPx = 0;
    double parallax = 0;
};

constexpr SlotDefaults slotDefaults(Slot slot) {
    constexpr std::array<SlotDefaults, 4> defaults{{{4, 0.1}, {2, 0.3}, {1, 0.6}, {0.5, 1}}};
    return defaults[static_cast<std::size_t>(slot)];
}

/// A level line that a layer's stamps stand on, in place of being scattered. It is drawn over their feet.
struct Ground {
    double y = 0;
    /// Everything below the line has this colour, in straight alpha.
    Rgba tint{};
    /// The colour fades out over this height above the line.
    double mistPx = 0;
    /// Turns it all upside down, so that the stamps hang.
    bool ceiling = false;
};

struct BackdropLayer {
    std::string id{};
    Slot slot = Slot::mid;
    std::shared_ptr<const StampFamily> family{};
    /// The family's variants that it uses; none means all.
    std::vector<int> variants{};
    /// How far the layer moves for each unit that the camera moves.
    double parallax = 1;
    double tileSize = 512;
    /// Multiplies the family's base density.
    double density = 1;
    Rgba tint{};
    /// In the pixels of a variant's own canvas, so it grows with the stamp.
    double blurPx = 0;
    double opacity = 1;
    double sizeScale = 1;
    /// The most that a stamp is turned either way.
    double rotateDegrees = 0;
    /// Whether half of the stamps are flipped from left to right.
    bool mirror = false;
    int seed = 0;
    std::optional<Ground> ground{};
};

struct Camera {
    int width = 1280;
    int height = 720;
    int frameCount = 1;
    double fps = 24;
    /// Where the middle of the view goes. Each leg takes the same time, from the first frame to the last.
    std::vector<Vec2> path{Vec2(0, 0)};
};

struct Backdrop {
    /// Behind everything, in straight alpha.
    Rgba sky{};
    /// From the back to the front.
    std::vector<BackdropLayer> layers{};
    Camera camera{};
};

struct PlacedStamp {
    int variant = 0;
    Vec2 centre{0, 0};
    /// The side of the unpadded canvas.
    double size = 0;
    double angle = 0;
    bool mirrored = false;
};

/// The stamps that belong to a world tile, and depend on nothing else. A layer with a ground has them in row 0 alone.
std::vector<PlacedStamp> stampsInTile(const BackdropLayer& layer, int tx, int ty);

/// How far from its centre a stamp of the layer can show, with its blur.
double stampReach(const BackdropLayer& layer);

/// Before the start and after the end of its path, the camera stands still.
Vec2 cameraAt(const Camera& camera, double frame);

}  // namespace kiln

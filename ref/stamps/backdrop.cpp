#include "ref/stamps/backdrop.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ref/stamps/dice.hpp"
#include "ref/stamps/stamp.hpp"

namespace kiln {
namespace {

/// The share of its canvas that a standing stamp has below the ground.
constexpr double sunkShare = 0.12;

double fractionOf(double value) { return value - std::floor(value); }

/// Steps by the inverse powers of the plastic number spread points evenly over a square, and steps by the golden
/// section along a line. Each point then strays by a share of the spacing, which hides the lattice.
Vec2 placeInTile(const Dice& tile, const Dice& stamp, int index, int count, bool alongLine) {
    const Vec2 step = alongLine ? Vec2(std::numbers::phi, 0) : Vec2(0.7548776662466927, 0.5698402909980532);
    const double stray = 0.25 / (alongLine ? count : std::sqrt(count));
    return {fractionOf(tile.unit("x") + index * step.x() + stamp.around("x", stray)),
            fractionOf(tile.unit("y") + index * step.y() + stamp.around("y", stray))};
}

}  // namespace

std::vector<PlacedStamp> stampsInTile(const BackdropLayer& layer, int tx, int ty) {
    if (layer.ground && ty != 0) return {};
    const StampFamily& family = *layer.family;
    const Dice tile(hash3i(tx, ty, layer.seed));
    // Each seed numbers its stamps from a start of its own, so that it picks other variants too.
    const int firstNumber = layer.seed % 1000003 * 1000;
    const int count = static_cast<int>(family.baseDensity * layer.density + tile.unit("count"));

    std::vector<PlacedStamp> stamps;
    for (int i = 0; i < count; ++i) {
        const Dice dice = tile.part("stamp", i);
        PlacedStamp stamp{
            .variant = layer.variants.empty() ? pickVariantIndex(family, tx, ty, firstNumber + i)
                                              : pickVariantIndex(layer.variants, tx, ty, firstNumber + i),
            .centre = (Vec2(tx, ty) + placeInTile(tile, dice, i, count, layer.ground.has_value())) * layer.tileSize,
            .size = dice.between("size", family.minWorldSize, family.maxWorldSize) * layer.sizeScale,
            .angle = dice.around("angle", layer.rotateDegrees * math::pi / 180),
            .mirrored = layer.mirror && dice.chance("mirrored", 0.5)};
        if (layer.ground) {
            const double upwards = layer.ground->ceiling ? 1 : -1;
            stamp.centre.y() = layer.ground->y + upwards * (0.5 - sunkShare) * stamp.size;
        }
        stamps.push_back(stamp);
    }
    return stamps;
}

double stampReach(const BackdropLayer& layer) {
    const int smallest = std::ranges::min(layer.family->variants, {}, &StampVariant::bakeSize).bakeSize;
    const double halfSide = (0.5 + static_cast<double>(stampPadding(layer.blurPx)) / smallest) *
                            layer.family->maxWorldSize * layer.sizeScale;
    return layer.rotateDegrees > 0 ? halfSide * std::numbers::sqrt2 : halfSide;
}

Vec2 cameraAt(const Camera& camera, double frame) {
    const int legs = static_cast<int>(camera.path.size()) - 1;
    if (legs == 0 || camera.frameCount == 1) return camera.path.front();
    const double progress = std::clamp<double>(frame * legs / (camera.frameCount - 1), 0, legs);
    const int leg = std::min(static_cast<int>(progress), legs - 1);
    return camera.path[leg] + (camera.path[leg + 1] - camera.path[leg]) * (progress - leg);
}

}  // namespace kiln

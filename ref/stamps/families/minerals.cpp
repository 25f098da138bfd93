// Crystals, which have parallel sides and blunt points, and obsidian, which breaks into hollow-edged blades.
#include <algorithm>

#include "ref/stamps/families/silhouette.hpp"
#include "ref/stamps/families/variants.hpp"

namespace kiln::stamps {
namespace {

/// One growth of a cluster, from the ground at `x`.
struct Growth {
    double x = 0;
    double lean = 0;
    double length = 0;
    double width = 0;
};

/// From a growth's own frame, which is one unit wide and one long, with its tip at y = -1.
Transform frameOf(const Growth& growth, const Dice& dice) {
    return translation({growth.x, 0}) * rotation(growth.lean + dice.around("lean", 0.04)) *
           scaling(growth.width, growth.length * dice.between("length", 0.95, 1.05));
}

Path prism(const Growth& growth, const Dice& dice) {
    const double point = growth.width / growth.length * dice.between("point", 0.7, 1.0);
    const double slant = dice.around("slant", 0.25);
    const Vec2 corners[] = {
        {-0.38, 0}, {-0.5, -1 + point * (1 + slant)}, {slant * 0.5, -1}, {0.5, -1 + point * (1 - slant)}, {0.38, 0}};
    return Path::polygon(corners).transformed(frameOf(growth, dice));
}

/// Every edge is a shell-shaped fracture: it curves inwards between two sharp corners.
Path blade(const Growth& growth, const Dice& dice) {
    const double hook = growth.lean < 0 ? -1 : 1;
    const double barb = dice.between("barb", 0.42, 0.62);
    const Vec2 corners[] = {{-0.5, 0},
                            {-0.72, -dice.between("shoulder", 0.25, 0.45)},
                            {-0.42, -dice.between("nick", 0.66, 0.78)},
                            {dice.between("tip", 0.1, 0.4), -1},
                            {0.4, -barb - 0.04},
                            {0.72, -barb + 0.06},
                            {0.55, 0}};
    Path path;
    path.moveTo(corners[0]);
    for (std::size_t i = 1; i < std::size(corners); ++i) {
        const Vec2 edge = corners[i] - corners[i - 1];
        path.quadTo(corners[i - 1] + edge / 2 + across(edge) * 0.06, corners[i]);
    }
    return path.close().transformed(frameOf(growth, dice) * scaling(hook, 1));
}

/// The growths of one cluster, and the rock that hides their roots.
StampShape cluster(double size, const Dice& dice, const std::vector<Growth>& growths,
                   Path (*draw)(const Growth&, const Dice&)) {
    Silhouette mineral;
    double left = 0;
    double right = 0;
    for (int i = 0; const Growth& growth : growths) {
        mineral.add(draw(growth, dice.part("growth", i++)));
        left = std::min(left, growth.x - growth.width * 0.6);
        right = std::max(right, growth.x + growth.width * 0.6);
    }
    mineral.polygon({{left - 0.1, 0.08}, {left, -0.02}, {0, -0.12}, {right, -0.02}, {right + 0.1, 0.08}});
    return mineral.standing(size);
}

}  // namespace

StampShape crystalShard(double size, double seed) {
    static const std::vector<Growth> clusters[] = {
        {{0, 0, 1, 0.28}, {-0.09, -0.55, 0.62, 0.19}, {0.09, 0.62, 0.52, 0.18}},
        {{0, 0.16, 1, 0.34}, {-0.12, -0.62, 0.38, 0.16}},
        {{0, -0.05, 1, 0.2},
         {-0.07, -0.48, 0.76, 0.17},
         {0.07, 0.4, 0.84, 0.18},
         {-0.12, -1.02, 0.48, 0.13},
         {0.12, 0.95, 0.52, 0.14}},
        {{-0.05, -0.3, 1, 0.24}, {0.06, 0.34, 0.8, 0.23}, {0.15, 1, 0.36, 0.13}},
        {{-0.24, -0.1, 0.48, 0.15}, {-0.06, -0.03, 0.78, 0.17}, {0.13, 0.07, 1, 0.19}, {0.27, 0.36, 0.44, 0.14}},
        {{0, 0.5, 1, 0.27}, {-0.1, -0.02, 0.68, 0.19}, {-0.16, -0.65, 0.42, 0.15}, {0.14, 1.1, 0.52, 0.14}},
    };
    const VariantDice dice("crystal", seed);
    return cluster(size, dice, clusters[dice.inTurn(std::size(clusters))], prism);
}

StampShape obsidianShard(double size, double seed) {
    static const std::vector<Growth> clusters[] = {
        {{0, 0.08, 1, 0.32}},
        {{0, -0.22, 1, 0.27}, {0.15, 0.5, 0.52, 0.17}},
        {{0.02, 0.42, 1, 0.24}, {-0.2, 0.28, 0.62, 0.17}, {0.22, 0.8, 0.5, 0.14}},
        {{0, 0.02, 1, 0.22}, {-0.14, -0.5, 0.66, 0.17}, {0.14, 0.46, 0.74, 0.17}},
        {{-0.08, -0.3, 0.8, 0.18}, {0.07, 0.16, 1, 0.2}},
        {{0, -0.42, 1, 0.25}, {0.2, -0.05, 0.58, 0.16}, {0.32, 0.55, 0.36, 0.11}},
    };
    const VariantDice dice("obsidian", seed);
    return cluster(size, dice, clusters[dice.inTurn(std::size(clusters))], blade);
}

}  // namespace kiln::stamps

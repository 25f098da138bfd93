// Jungle plants, made of leaves. Each grows up from the origin and is about one unit tall.
#include <algorithm>

#include "ref/stamps/families/silhouette.hpp"
#include "ref/stamps/families/variants.hpp"

namespace kiln::stamps {
namespace {

/// A stalk that sets out straight and is bent over by its weight: a parabola.
struct Stalk {
    Vec2 root;
    Vec2 launch;
    Vec2 sag;

    Vec2 at(double t) const { return root + launch * t + sag * (t * t); }
    Vec2 heading(double t) const { return (launch + sag * (2 * t)).normalized(); }
};

Stalk archingStalk(const Vec2& root, double lean, double length, double droop) {
    return {root, upward(lean) * length, Vec2(0.3 * math::sin(lean), 1) * (droop * length)};
}

void addStalk(Silhouette& plant, const Stalk& stalk, double rootWidth, double tipWidth) {
    const auto edge = [&](double t, double side) -> Vec2 {
        return stalk.at(t) + across(stalk.heading(t)) * (side * (rootWidth + (tipWidth - rootWidth) * t) / 2);
    };
    // The control point of the parabola through the ends and the middle of one edge.
    const auto control = [&](double side) -> Vec2 { return 2 * edge(0.5, side) - (edge(0, side) + edge(1, side)) / 2; };
    Path path;
    path.moveTo(edge(0, -1)).quadTo(control(-1), edge(1, -1)).lineTo(edge(1, 1)).quadTo(control(1), edge(0, 1));
    plant.add(path.close());
}

/// One contour with a row of leaflets like saw teeth down each side, from `bare` of the way along the stalk.
void addFrond(Silhouette& plant, const Stalk& stalk, int leaflets, double reach, double bare) {
    constexpr double rib = 0.009;
    std::vector<Vec2> corners;
    for (const double side : {-1.0, 1.0}) {
        std::vector<Vec2> edge{stalk.root + across(stalk.heading(0)) * (side * rib)};
        for (int i = 0; i < leaflets; ++i) {
            const double share = static_cast<double>(i) / leaflets;
            const double t = bare + (1 - bare) * share;
            const double length = reach * math::sin(math::pi * (0.24 + 0.72 * share));
            const Vec2 out = across(stalk.heading(t)) * side;
            edge.emplace_back(stalk.at(t) + out * (rib + (i == 0 ? 0 : 0.16 * length)));
            edge.emplace_back(stalk.at(t + 0.3 / leaflets) + out * (0.7 * length) + stalk.heading(t) * (0.2 * length));
            edge.emplace_back(stalk.at(t + 0.6 / leaflets) + out * length + stalk.heading(t) * (0.65 * length));
        }
        if (side < 0) edge.push_back(stalk.at(1.1));
        if (side > 0) std::ranges::reverse(edge);
        corners.insert(corners.end(), edge.begin(), edge.end());
    }
    plant.polygon(corners);
}

/// Calls `grow(place, dice)` for each shoot of a fan, whose places run from about -1 on the left to 1 on the right.
template <class Grow>
void forEachShoot(const Dice& dice, int shoots, const Grow& grow) {
    for (int i = 0; i < shoots; ++i) {
        const Dice shoot = dice.part("shoot", i);
        grow((2 * i + shoot.around("place", 0.35)) / (shoots - 1) - 1, shoot);
    }
}

void rosette(Silhouette& plant, const Dice& dice) {
    forEachShoot(dice, 9, [&](double place, const Dice& leaf) {
        const double length = leaf.between("length", 0.88, 1.05) * (1 - 0.3 * place * place);
        plant.add(drawLeaf({0.03 * place, 0}, upward(1.25 * place) * length, 0.13, -0.12 * place));
    });
    plant.taper({0, 0.04}, {0, -0.15}, 0.1, 0.14);
}

void fern(Silhouette& plant, const Dice& dice) {
    forEachShoot(dice, 5, [&](double place, const Dice& frond) {
        const double length = frond.between("length", 0.95, 1.1) * (1.15 - 0.3 * place * place);
        const Stalk rib{{0.02 * place, 0},
                        upward(0.55 * place - 0.06) * (length * 1.25),
                        Vec2(0.2 * place + 0.12, 0.22 + 0.5 * place * place) * length};
        addFrond(plant, rib, 11, 0.1, 0.18);
    });
}

void palmAt(Silhouette& plant, const Dice& dice, const Stalk& trunk, double crown) {
    addStalk(plant, trunk, 0.075, 0.035);
    forEachShoot(dice, 6, [&](double place, const Dice& frond) {
        const double length = crown * frond.between("length", 0.92, 1.08);
        const Stalk rib{trunk.at(1), upward(1.6 * place) * (length * (1.6 - 0.75 * place * place)),
                        Vec2(1.1 * place * (1 - 1.1 * place * place), 0.72) * length};
        addFrond(plant, rib, 8, crown * 0.17, 0.1);
    });
}

void palm(Silhouette& plant, const Dice& dice) { palmAt(plant, dice, {{0, 0}, {0.3, -0.8}, {-0.2, 0}}, 0.4); }

void twinPalms(Silhouette& plant, const Dice& dice) {
    palmAt(plant, dice.part("tall"), {{0, 0}, {-0.05, -0.9}, {-0.14, 0.04}}, 0.3);
    palmAt(plant, dice.part("short"), {{0.03, 0}, {0.1, -0.56}, {0.2, 0.1}}, 0.23);
}

/// Heart-shaped leaves that nod on long stalks.
void elephantEar(Silhouette& plant, const Dice& dice) {
    Path heart;
    heart.moveTo({0, 0}).cubicTo({-0.3, -0.3}, {0.1, -0.72}, {1, 0}).cubicTo({0.1, 0.72}, {-0.3, 0.3}, {0, 0}).close();
    forEachShoot(dice, 5, [&](double place, const Dice& leaf) {
        const Stalk stalk = archingStalk({0.03 * place, 0}, 0.62 * place, 0.92 - 0.42 * std::abs(place), 0.15);
        const double length = leaf.between("length", 0.3, 0.36);
        addStalk(plant, stalk, 0.035, 0.02);
        plant.add(heart.transformed(translation(stalk.at(0.97)) * rotation(1.9 * place - math::pi / 2) *
                                    scaling(length, length)));
    });
}

void reeds(Silhouette& plant, const Dice& dice) {
    forEachShoot(dice, 9, [&](double place, const Dice& reed) {
        const double length = reed.between("length", 0.75, 1.15) * (1 - 0.25 * place * place);
        const Stalk stalk{
            {0.12 * place, 0}, upward(0.16 * place) * length, Vec2(0.36 * place, 0.25 * place * place) * length};
        addStalk(plant, stalk, 0.055, 0.002);
    });
    for (const double side : {-1.0, 0.7}) {
        const Stalk stalk{{0, 0}, {0.1 * side, -0.85 - 0.12 * side}, {0.1 * side, 0}};
        addStalk(plant, stalk, 0.02, 0.016);
        plant.add(drawLeaf(stalk.at(0.95), stalk.at(1.25), 0.07, 0));
    }
}

void banana(Silhouette& plant, const Dice& dice) {
    plant.taper({0, 0}, {0, -0.5}, 0.1, 0.055);
    forEachShoot(dice, 6, [&](double place, const Dice& leaf) {
        const Vec2 base(0, -0.48 + 0.12 * place * place);
        const double length = leaf.between("length", 0.52, 0.62) * (1 - 0.15 * place * place);
        plant.add(drawLeaf(base, base + upward(1.8 * place) * length, 0.15, -0.2 * place));
    });
}

/// Stems with leaves on alternate sides.
void sapling(Silhouette& plant, const Dice& dice) {
    const Stalk stems[] = {{{0, 0}, {-0.22, -0.85}, {0.2, 0}}, {{0.02, 0}, {0.22, -0.5}, {0.18, 0.1}}};
    for (int number = 0; const Stalk& stem : stems) {
        addStalk(plant, stem, 0.04, 0.014);
        const int leaves = 7 - 3 * number++;
        for (int i = 0; i <= leaves; ++i) {
            const double t = 0.35 + 0.64 * i / leaves;
            const double side = i == leaves ? 0 : 2 * (i % 2) - 1;
            const double length = dice.part("leaf", i).between("length", 0.24, 0.3) * (1.15 - 0.3 * t);
            const Vec2 heading = rotation(0.95 * side) * stem.heading(t);
            plant.add(drawLeaf(stem.at(t), stem.at(t) + heading * length, 0.11, -0.08 * side));
        }
    }
}

}  // namespace

StampShape plantJungle(double size, double seed) {
    static constexpr void (*species[])(Silhouette&, const Dice&) = {rosette, fern,   palm,    elephantEar,
                                                                    reeds,   banana, sapling, twinPalms};
    const VariantDice dice("plant", seed);
    Silhouette plant;
    species[dice.inTurn(std::size(species))](plant, dice);
    return plant.standing(size);
}

}  // namespace kiln::stamps

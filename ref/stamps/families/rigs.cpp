// Oil platforms seen from above, and the beams of rigs seen from the side as they sink into the water.
#include "ref/stamps/families/silhouette.hpp"
#include "ref/stamps/families/variants.hpp"

namespace kiln::stamps {
namespace {

/// With a side, not a corner, facing along x. No sides make a circle.
Path roundOrSided(int sides, double apothem) {
    if (sides == 0) return Path::circle({0, 0}, apothem);
    Path path;
    const double radius = apothem / math::cos(math::pi / sides);
    for (int i = 0; i < sides; ++i) path.lineTo(direction(math::tau * (i + 0.5) / sides) * radius);
    return path.close();
}

/// What stands out from the ring along x: a pair of pipe stubs with flanges, a helipad, a crane or a row of tanks.
void addOutrigger(Silhouette& platform, int kind, const Dice& dice) {
    const double reach = dice.between("reach", 1.3, 1.5);
    switch (kind) {
    case 0:
        platform.bar({0.95, 0}, {1.3, 0}, 0.16);
        platform.add(roundOrSided(8, 0.27).transformed(translation({1.4, 0})));
        break;
    case 1:
        platform.box({0.9, -0.15}, {1.2, 0.15});
        platform.taper({1.08, 0}, {1.65, 0.55}, 0.11, 0.04);
        platform.disc({1.65, 0.55}, 0.05);
        break;
    case 2:
        for (const double y : {-0.12, 0.12}) {
            const double end = reach + y;
            platform.bar({0.95, y}, {end, y}, 0.08);
            platform.bar({end - 0.05, y}, {end + 0.01, y}, 0.17);
        }
        break;
    case 3:
        platform.box({0.9, -0.3}, {1.14, 0.3});
        for (const double y : {-0.15, 0.15}) platform.disc({1.2, y}, 0.14);
        break;
    default: platform.bar({0.95, 0}, {reach, 0}, 0.13); platform.bar({reach - 0.06, 0}, {reach + 0.03, 0}, 0.27);
    }
}

void addDerrick(Silhouette& rig, double x, double height) {
    rig.taper({x, 0}, {x, -height}, 0.11, 0.025);
    rig.bar({x, -height * 0.55}, {x, -height * 0.55 - 0.016}, 0.11);
    rig.bar({x, -height}, {x, -height + 0.025}, 0.055);
}

void addCraneMast(Silhouette& rig, double x, double height) {
    const Vec2 tip(x + 0.26, -height);
    rig.bar({x, 0}, {x, -height * 0.5}, 0.04);
    rig.taper({x - 0.05, -height * 0.35}, tip, 0.04, 0.016);
    rig.bar(tip, tip + Vec2(0, 0.11), 0.011);
    rig.disc(tip + Vec2(0, 0.11), 0.017);
}

}  // namespace

StampShape oilPlatform(double size, double seed) {
    struct Layout {
        int sides;
        int arms;
    };
    static constexpr Layout layouts[] = {{0, 4}, {6, 6}, {4, 4}, {0, 3}, {8, 4}, {0, 5}};
    const VariantDice dice("oil platform", seed);
    const auto [sides, arms] = layouts[dice.inTurn(std::size(layouts))];

    Silhouette platform;
    platform.ring(roundOrSided(sides, 1), roundOrSided(sides, dice.between("ring", 0.78, 0.84)));
    const double deck = dice.spread("deck", 0.42, 0.56);
    platform.add(roundOrSided(sides == 0 ? 2 * arms : sides, deck));
    const int firstKind = dice.count("outriggers", 0, 4);
    for (int arm = 0; arm < arms; ++arm) {
        const Dice part = dice.part("arm", arm);
        platform.bar({0, 0}, {0.9, 0}, 0.2);
        // A deck house overhangs the gap beside the arm.
        if (part.chance("has house", 0.6)) platform.box({0.1, 0}, {deck + 0.13, part.side("side") * 0.27});
        addOutrigger(platform, (firstKind + 2 * arm) % 5, part);
        platform.transform(rotation(math::tau / arms));
    }
    platform.transform(rotation(dice.between("rotation", 0, math::tau)));
    return platform.centred(size);
}

StampShape rigBeam(double size, double seed) {
    const VariantDice dice("rig beam", seed);
    const int layout = dice.inTurn(6);
    const int legs = layout % 3 + 1;
    const double half = 0.06 + 0.07 * legs + dice.between("head", 0, 0.03);
    constexpr double depth = 0.66;

    // The deck is at y = 0.
    Silhouette rig;
    rig.box({-half, -0.005}, {half, 0.04});
    rig.polygon({{-half + 0.03, 0.03}, {half - 0.03, 0.03}, {half - 0.07, 0.085}, {-half + 0.07, 0.085}});
    for (int leg = 0; leg < legs; ++leg) {
        const double x = (leg - (legs - 1) / 2.0) * (legs == 2 ? 0.2 : 0.16);
        rig.bar({x, 0.03}, {x, depth}, 0.105 - 0.02 * legs);
        rig.bar({x, 0.2}, {x, 0.225}, 0.135 - 0.02 * legs);
    }
    const double side = dice.side("side");
    rig.box({side * half * 0.25, 0}, {side * half * 0.85, -dice.between("cabin", 0.05, 0.085)});
    const double mastX = -side * half * 0.4;
    if (layout == 1 || layout == 5) addDerrick(rig, mastX, dice.between("mast", 0.26, 0.32));
    if (layout == 2) addCraneMast(rig, mastX, 0.26);
    if (layout == 3) rig.taper({mastX, 0}, {mastX, -0.3}, 0.03, 0.01);

    StampShape shape = rig.standing(size);
    const Rect bounds = shape.path.controlBounds();
    shape.fade = AlphaGradient{{0, bounds.y + bounds.height * 0.5}, {0, bounds.bottom()}, 1, 0};
    return shape;
}

}  // namespace kiln::stamps

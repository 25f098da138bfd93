// Asteroids, debris and rock spires.
#include <algorithm>

#include "ref/stamps/families/silhouette.hpp"
#include "ref/stamps/families/variants.hpp"

namespace kiln::stamps {
namespace {

StampShape asteroid(double size, const VariantDice& dice) {
    Silhouette rock;
    rock.add(drawSmoothAsteroid(planAsteroid(dice)));
    return rock.centred(size);
}

struct Spire {
    double x = 0;
    double height = 0;
    double width = 0;
    /// Whether it ends in a cap rock, wider than the neck under it, in place of a point.
    bool capped = false;
};

/// Strata of uneven height, each of which steps in or out a little, on a foot that flares.
void addSpire(Silhouette& rock, const Spire& spire, const Dice& dice) {
    const double lean = dice.around("lean", 0.07);
    const auto halfWidth = [&](double rise) {
        const double fall = 1 - rise;
        const double flare = 0.8 * fall * fall * fall * fall * fall * fall;
        if (!spire.capped) return spire.width / 2 * (0.16 + 0.84 * fall + flare);
        return spire.width / 2 * (0.3 + 0.9 * fall + flare);
    };
    std::vector<Vec2> corners;
    for (const int side : {-1, 1}) {
        const int strata = 4 + static_cast<int>(spire.height * 7);
        std::vector<Vec2> flank{{spire.x + side * halfWidth(0), 0}};
        for (int i = 1; i <= strata; ++i) {
            const Dice stratum = dice.part("side", side).part("stratum", i);
            const double rise = 0.95 * (i - stratum.between("height", 0, 0.6)) / strata;
            const double reach = halfWidth(rise) * stratum.between("reach", 0.92, 1.18);
            const double ledge = stratum.chance("has ledge", 0.6) ? reach * stratum.between("ledge", 0.12, 0.3) : 0;
            const double middle = spire.x + lean * rise * spire.height;
            flank.emplace_back(middle + side * reach, -rise * spire.height);
            flank.emplace_back(middle + side * (reach - ledge), -rise * spire.height - 0.016);
        }
        if (side < 0) flank.emplace_back(spire.x + lean * spire.height, -spire.height * (spire.capped ? 0.96 : 1.04));
        if (side > 0) std::ranges::reverse(flank);
        corners.insert(corners.end(), flank.begin(), flank.end());
    }
    rock.polygon(corners);
    if (!spire.capped) return;
    const Vec2 slab[] = {{-0.15, 0.26}, {-0.5, 0.1},  {-0.62, -0.06}, {-0.36, -0.2},
                         {0.3, -0.23},  {0.7, -0.05}, {0.5, 0.06},    {0.15, 0.26}};
    rock.add(Path::polygon(slab).transformed(translation({spire.x + lean * spire.height * 0.92, -0.92 * spire.height}) *
                                             rotation(dice.around("tilt", 0.2)) * scaling(spire.width, spire.width)));
}

/// What is left of the machine that a chunk was torn from: straight edges, beside the chunk's ragged ones.
void addWreckage(Silhouette& chunk, int kind) {
    switch (kind) {
    case 1:  // The corner of a frame, snapped at both ends.
        chunk.polygon({{-0.75, -0.6},
                       {1.5, -0.6},
                       {1.25, -0.47},
                       {1.35, -0.32},
                       {-0.45, -0.32},
                       {-0.45, 1.15},
                       {-0.58, 1},
                       {-0.75, 1.3}});
        break;
    case 2:  // A hull plate with a notch.
        chunk.polygon({{-0.2, -0.5},
                       {1.2, -0.5},
                       {1.45, -0.25},
                       {1.45, 0.55},
                       {1.1, 0.55},
                       {1.1, 0.3},
                       {0.85, 0.3},
                       {0.85, 0.55},
                       {0.2, 0.55},
                       {-0.1, 0.2}});
        break;
    case 3:  // Stringers that run right through it.
        chunk.polygon({{-1.15, -0.4}, {1.5, -0.4}, {1.35, -0.2}, {-1.05, -0.2}});
        chunk.polygon({{-1.3, 0.15}, {1, 0.15}, {1.15, 0.35}, {-1.45, 0.35}});
        chunk.box({0.15, -0.95}, {0.38, 0});
        break;
    case 5:  // A piece of a ring.
        chunk.add(Path().arc({0, 1.3}, 1.85, -2.2, 1.85).lineTo({1.4, 0.52}).arc({0, 1.3}, 1.3, -0.4, -1.95).close());
        break;
    case 6:  // A fin.
        chunk.polygon({{-0.3, -0.2}, {1.2, -1.2}, {1.6, -1.2}, {1.1, -0.2}, {1.35, -0.2}, {1.35, 0.25}, {0, 0.25}});
        break;
    case 7:  // An engine bell.
        chunk.box({0, -0.4}, {0.8, 0.4});
        chunk.add(Path()
                      .moveTo({0.7, -0.15})
                      .quadTo({1.1, -0.55}, {1.65, -0.58})
                      .lineTo({1.65, 0.58})
                      .quadTo({1.1, 0.55}, {0.7, 0.15})
                      .close());
        break;
    default: break;
    }
}

}  // namespace

StampShape asteroidSmall(double size, double seed) { return asteroid(size, {"far asteroid", seed}); }
StampShape asteroidMedium(double size, double seed) { return asteroid(size, {"mid asteroid", seed}); }
StampShape asteroidLarge(double size, double seed) { return asteroid(size, {"near asteroid", seed}); }

StampShape debrisChunk(double size, double seed) {
    const VariantDice dice("debris", seed);
    Silhouette chunk;
    chunk.add(drawJaggedPolygon(dice, dice.count("corners", 11, 15), 0.62));
    chunk.transform(scaling(1, dice.spread("thickness", 0.55, 0.95)));
    addWreckage(chunk, dice.inTurn(8));
    chunk.transform(rotation(dice.between("rotation", 0, math::tau)));
    return chunk.centred(size);
}

StampShape spireRock(double size, double seed) {
    static const std::vector<Spire> formations[] = {
        {{0, 1, 0.3}, {0.17, 0.3, 0.16}},
        {{-0.12, 1, 0.24}, {0.14, 0.72, 0.22}},
        {{0, 0.85, 0.36, true}, {-0.3, 0.5, 0.2}, {0.3, 0.3, 0.2}},
        {{0, 1, 0.22}, {-0.2, 0.6, 0.2}, {0.19, 0.78, 0.18}, {0.34, 0.34, 0.14}},
        {{0.16, 1, 0.25, true}, {-0.18, 0.64, 0.24, true}},
        {{0.05, 1, 0.42}, {-0.13, 0.84, 0.26}, {-0.33, 0.42, 0.2}, {0.3, 0.46, 0.2}},
    };
    const VariantDice dice("spire", seed);
    Silhouette rock;
    for (int i = 0; const Spire& spire : formations[dice.inTurn(std::size(formations))]) {
        addSpire(rock, spire, dice.part("spire", i++));
    }
    return rock.standing(size);
}

}  // namespace kiln::stamps

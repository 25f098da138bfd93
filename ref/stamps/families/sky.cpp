// Far planets, and ships seen from above with their bows to the right.
#include <algorithm>
#include <iterator>

#include "ref/stamps/families/silhouette.hpp"
#include "ref/stamps/families/variants.hpp"

namespace kiln::stamps {
namespace {

/// Lengths are in radii of the planet.
struct PlanetSystem {
    struct Ring {
        double inner = 0;
        double outer = 0;
    };
    struct Moon {
        double distance = 0;
        double radius = 0;
    };

    std::vector<Ring> rings{};
    /// How round the rings look: 0 is edge on.
    double opening = 0;
    double tilt = 0;
    std::vector<Moon> moons{};
};

/// The port side of a hull from bow to stern, as (x, half width).
using HalfHull = std::vector<Vec2>;

struct ShipClass {
    HalfHull hull;
    /// Pods and wings that stand clear of the keel, each on both sides.
    std::vector<std::vector<Vec2>> pairs{};
};

std::span<const ShipClass> shipClasses() {
    // clang-format off
    static const ShipClass classes[] = {
        // A wedge of a destroyer.
        {{{28, 0.8}, {2, 7}, {1, 5.5}, {-3, 6.5}, {-3, 8.5}, {-21, 14}, {-22, 8}, {-27, 8}, {-27, 4}, {-23, 3.5},
          {-23, 2.2}, {-28, 2}}},
        // A fighter with swept wings and a gun on each tip.
        {{{24, 0.5}, {14, 3}, {2, 4.5}, {-12, 19}, {-19, 20}, {-14, 7}, {-21, 6}, {-21, 2.5}, {-17, 1.5}},
         {{{4, 19.6}, {-6, 21.5}, {-22, 21.5}, {-20, 18}, {-6, 18}}}},
        // A freighter: a cab, three racks of containers and the engines.
        {{{28, 1.5}, {25, 4.5}, {19, 4.5}, {18, 1.8}, {15, 1.8}, {15, 8}, {7, 8}, {7, 1.8}, {5, 1.8}, {5, 8}, {-3, 8},
          {-3, 1.8}, {-5, 1.8}, {-5, 8}, {-13, 8}, {-13, 1.8}, {-16, 1.8}, {-18, 5.5}, {-23, 5.5}, {-28, 7},
          {-28, 2}, {-24, 1}}},
        // A cruiser with its engines out on pylons.
        {{{28, 1}, {24, 4.5}, {16, 7}, {8, 7}, {4, 3.5}, {-6, 3.5}, {-10, 5}, {-18, 4}, {-21, 1.5}},
         {{{-4, 3}, {-13, 12}, {-18, 12}, {-12, 3}}, {{0, 13}, {-4, 15.5}, {-24, 15.5}, {-28, 13}, {-24, 10.5}, {-4, 10.5}}}},
        // A hammerhead.
        {{{28, 3}, {25, 11}, {19, 13}, {19, 5}, {15, 3}, {2, 3}, {0, 5.5}, {-12, 5.5}, {-17, 10}, {-27, 10}, {-25, 6},
          {-22, 5}, {-22, 3.2}, {-28, 2.6}}},
        // A carrier with two prows.
        {{{8, 1}, {4, 5}, {-14, 12}, {-21, 10}, {-21, 7.5}, {-27, 7}, {-27, 2.5}, {-22, 2}},
         {{{28, 5}, {20, 9.5}, {-2, 12}, {-8, 16}, {-17, 16}, {-14, 4.5}}}},
        // A raider whose wings sweep forwards.
        {{{16, 0.6}, {8, 4}, {-4, 5}, {-16, 6}, {-23, 3.5}, {-19, 1.5}, {-25, 0.5}},
         {{{-3, 3}, {-1, 12}, {6, 16}, {22, 16}, {6, 21}, {-7, 18}, {-14, 10}, {-15, 3}}}},
        // A needle of a frigate with tail fins.
        {{{30, 0.4}, {20, 2.4}, {12, 2.4}, {10, 5.5}, {6, 5.5}, {6, 3}, {-8, 4}, {-14, 4}, {-22, 11}, {-28, 11},
          {-24, 4}, {-27, 2.5}}},
    };
    // clang-format on
    return classes;
}

}  // namespace

StampShape planetFar(double size, double seed) {
    static const PlanetSystem systems[] = {
        {},
        {.rings = {{1.42, 1.9}}, .opening = 0.3, .tilt = -0.35},
        {.moons = {{1.5, 0.2}}},
        {.rings = {{1.5, 1.62}}, .opening = 0.2, .tilt = 0.95},
        {.tilt = 2.4, .moons = {{1.36, 0.15}, {1.8, 0.08}}},
        {.rings = {{1.35, 1.7}, {1.82, 2.02}}, .opening = 0.4, .tilt = 0.3, .moons = {{1.85, 0.11}}},
    };
    const VariantDice dice("planet", seed);
    const PlanetSystem& system = systems[dice.inTurn(std::size(systems))];
    const auto orbit = [&](double radius) { return Path::ellipse({0, 0}, {radius, radius * system.opening}); };
    Silhouette planet;
    planet.disc({0, 0}, 1);
    for (const auto& ring : system.rings) planet.ring(orbit(ring.outer), orbit(ring.inner));
    double bearing = dice.between("bearing", -1.15, -0.85);
    for (const auto& moon : system.moons) {
        planet.disc(direction(bearing) * moon.distance, moon.radius);
        bearing -= 0.3;
    }
    planet.transform(rotation(system.tilt + dice.around("tilt", 0.08)));
    return planet.centred(size);
}

StampShape shipDistant(double size, double seed) {
    const VariantDice dice("ship", seed);
    const ShipClass& shipClass = shipClasses()[dice.inTurn(static_cast<int>(shipClasses().size()))];
    std::vector<Vec2> hull = shipClass.hull;
    std::transform(shipClass.hull.rbegin(), shipClass.hull.rend(), std::back_inserter(hull),
                   [](const Vec2& port) { return Vec2(port.x(), -port.y()); });
    Silhouette ship;
    ship.polygon(hull);
    for (const std::vector<Vec2>& piece : shipClass.pairs) {
        ship.polygon(piece);
        ship.add(Path::polygon(piece).transformed(scaling(1, -1)));
    }
    ship.transform(scaling(1, dice.between("beam", 0.9, 1.05)));
    return ship.centred(size);
}

}  // namespace kiln::stamps

// What draws each of the game's families. `size` is the side of the canvas, and every roll comes from `seed`.
#pragma once

#include "ref/stamps/family.hpp"

namespace kiln::stamps {

// rocks.cpp
StampShape asteroidSmall(double size, double seed);
StampShape asteroidMedium(double size, double seed);
StampShape asteroidLarge(double size, double seed);
StampShape debrisChunk(double size, double seed);
StampShape spireRock(double size, double seed);

// minerals.cpp
StampShape crystalShard(double size, double seed);
StampShape obsidianShard(double size, double seed);

// sky.cpp
StampShape planetFar(double size, double seed);
StampShape shipDistant(double size, double seed);

// plants.cpp
StampShape plantJungle(double size, double seed);

// buildings.cpp
StampShape buildingVariant(double size, double seed);

// rigs.cpp
StampShape oilPlatform(double size, double seed);
StampShape rigBeam(double size, double seed);

}  // namespace kiln::stamps

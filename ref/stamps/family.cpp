#include "ref/stamps/family.hpp"

#include <algorithm>

#include "ref/base/parallel.hpp"
#include "ref/stamps/dice.hpp"
#include "ref/stamps/families/variants.hpp"

namespace kiln {
namespace {

std::vector<StampVariant> repeated(int count, int bakeSize, StampShape (*draw)(double, double)) {
    return std::vector<StampVariant>(count, {bakeSize, draw});
}

std::uint32_t pickingHash(std::int64_t tx, std::int64_t ty, std::int64_t i) {
    return hash3i(tx * 31 + 7, ty * 37 + 11, i * 13 + 3);
}

}  // namespace

std::span<const StampFamily> builtInFamilies() {
    using namespace stamps;
    static const StampFamily families[] = {
        {"asteroids_far", repeated(9, 48, asteroidSmall), 8, 14, 44},
        {"asteroids_mid", repeated(9, 96, asteroidMedium), 3, 48, 110},
        {"asteroids_near", repeated(9, 192, asteroidLarge), 0.8, 130, 260},
        {"planets_far", repeated(6, 256, planetFar), 0.25, 160, 380},
        {"ships_distant", repeated(8, 64, shipDistant), 1, 36, 72},
        {"buildings", repeated(16, 192, buildingVariant), 4, 150, 280},
        {"plants_jungle", repeated(8, 128, plantJungle), 5, 100, 200},
        {"crystals", repeated(6, 96, crystalShard), 4, 56, 130},
        {"debris", repeated(8, 64, debrisChunk), 6, 18, 60},
        {"spires", repeated(6, 128, spireRock), 3, 130, 260},
        {"obsidian_shards", repeated(6, 128, obsidianShard), 3, 80, 190},
        {"oil_platforms", repeated(6, 192, oilPlatform), 0.7, 150, 240},
        {"rig_beams", repeated(6, 128, rigBeam), 2, 100, 180},
    };
    return families;
}

const StampFamily* findBuiltInFamily(std::string_view id) {
    const auto found = std::ranges::find(builtInFamilies(), id, &StampFamily::id);
    return found == builtInFamilies().end() ? nullptr : &*found;
}

FamilyInfo getFamilyInfo(const StampFamily& family) {
    return {static_cast<int>(family.variants.size()), family.baseDensity, family.minWorldSize, family.maxWorldSize};
}

StampShape variantShape(const StampFamily& family, int index) {
    const DefaultFloatEnvironment environment;
    const StampVariant& variant = family.variants.at(index);
    return variant.draw(variant.bakeSize, (index + 1) * seedPerVariant);
}

int pickVariantIndex(const StampFamily& family, int tx, int ty, int i) {
    return static_cast<int>(pickingHash(tx, ty, i) % family.variants.size());
}

int pickVariantIndex(std::span<const int> variants, int tx, int ty, int i) {
    return variants[pickingHash(tx, ty, i) % variants.size()];
}

}  // namespace kiln

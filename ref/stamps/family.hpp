// Stamps are flat silhouettes for parallax backdrops. A family is a list of variants, and how thickly and how large
// they are scattered.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ref/raster/paint.hpp"
#include "ref/raster/path.hpp"

namespace kiln {

/// One fill of one path, in the pixels of the variant's canvas.
struct StampShape {
    Path path{};
    FillRule rule = FillRule::nonZero;
    std::optional<AlphaGradient> fade{};
    /// The width of its one outline, which has the colour of the fill.
    double outlinePx = 0;
};

struct StampVariant {
    /// The side of its canvas before padding.
    int bakeSize = 0;
    std::function<StampShape(double size, double seed)> draw{};
};

struct StampFamily {
    std::string id{};
    /// One function may be listed many times: the index gives each its own seed.
    std::vector<StampVariant> variants{};
    /// Stamps to a world tile, before a layer's multiplier.
    double baseDensity = 1;
    /// The side of the unpadded canvas in the world.
    double minWorldSize = 0;
    double maxWorldSize = 0;
};

struct FamilyInfo {
    int variantCount = 0;
    double baseDensity = 0;
    double minSize = 0;
    double maxSize = 0;
};

/// The game's thirteen families.
std::span<const StampFamily> builtInFamilies();

/// Null for an id that is not among them.
const StampFamily* findBuiltInFamily(std::string_view id);

FamilyInfo getFamilyInfo(const StampFamily& family);

/// Draws a variant with the seed `(index + 1) * 0.1234`.
StampShape variantShape(const StampFamily& family, int index);

/// The variant of stamp number `i` in the world tile (`tx`, `ty`).
int pickVariantIndex(const StampFamily& family, int tx, int ty, int i);
/// The same among some of a family's variants.
int pickVariantIndex(std::span<const int> variants, int tx, int ty, int i);

}  // namespace kiln

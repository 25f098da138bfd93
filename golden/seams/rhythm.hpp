// Recognises edges that come at regular distances, and tells where they would fall if they went on.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace kiln::seams {

struct Rhythm {
    double period = 0;
    /// The edges of one period.
    std::vector<double> beats{};

    bool hasBeatAt(double position, double tolerance) const;
    /// Whether a whole number of periods makes a tile.
    bool fitsTile(double tolerance) const;
};

/// The rhythm, of up to four edges a period, that these ascending positions keep all the way from `from` to `to`.
/// It must repeat within a tile, and often enough not to be chance.
std::optional<Rhythm> findRhythm(std::span<const double> edges, double from, double to, double tolerance);

}  // namespace kiln::seams

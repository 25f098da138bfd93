// What a MapView has done since it was made. They show that work follows the view and the edits, not the map's size.
#pragma once

#include <cstdint>

namespace kiln::tilemap {

struct MapCounters {
    std::int64_t fullRenders = 0;
    std::int64_t terrainRebuilds = 0;
    /// Tiles that those rebuilds visited.
    std::int64_t terrainTiles = 0;
    std::int64_t zoneRenders = 0;
    /// Builds of the whole map's objects.
    std::int64_t objectBuilds = 0;
    /// Tiles whose objects were read again because they were invalidated.
    std::int64_t tilesRefreshed = 0;
    std::int64_t interpolationUpdates = 0;
    std::int64_t overlayUpdates = 0;
    std::int64_t walkSheetsBuilt = 0;
};

}  // namespace kiln::tilemap

// The terrain near the view as a list of quads, which is rebuilt only when the view reaches other chunks.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ref/map/camera.hpp"
#include "ref/map/counters.hpp"

namespace kiln {
class Canvas;
}

namespace kiln::tilemap {

inline constexpr int chunkSize = 16;
/// In tiles around the viewport. Terrain takes more where its textures reach further.
inline constexpr int viewPadding = 2;

/// Rounds a range outwards to whole chunks.
TileRange quantised(const TileRange& range);

class TerrainLayer {
public:
    TerrainLayer(MapData data, std::shared_ptr<const TerrainTextureMap> textures);

    const MapData& data() const { return data_; }
    void setMapData(MapData data);
    void setTile(int layer, Tile tile, TileId id);

    /// Throws InputError when it meets a tile with no texture.
    void render(const MapContainer& container, MapCounters& counters);
    /// `screen` is already clipped to the viewport.
    void paint(const Canvas& screen, const MapContainer& container) const;

private:
    struct Quad {
        const TilePiece* piece;
        /// In world pixels.
        int left;
        int top;
        double opacity;
    };

    void addQuads(const TileLayer& layer, const TileRange& range);
    void drawQuads(const Canvas& world, const PixelBox& area) const;
    void paintScaledBand(const Canvas& band, const MapContainer& container) const;

    MapData data_;
    std::shared_ptr<const TerrainTextureMap> textures_;
    int padding_ = viewPadding;
    std::optional<TileRange> builtRange_;
    std::vector<Quad> quads_;
};

}  // namespace kiln::tilemap

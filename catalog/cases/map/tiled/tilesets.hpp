// The tilesets of a Tiled map. They cut a texture for each global tile id, flips included, when it is first used.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "catalog/cases/project_files.hpp"
#include "ref/bake/case.hpp"
#include "ref/map/terrain.hpp"

namespace kiln::tilemap {

class Tilesets {
public:
    /// `map` is the Tiled file at `path`.
    Tilesets(ProjectFiles files, const JsonValue& map, const std::string& path, int gridTileHeight);

    /// Whether the id is no tile or has a texture, which `textures` holds from now on. Throws InputError for an image
    /// that cannot be read, and for a tile that bitkiln cannot draw as Tiled does.
    bool use(TileId id);

    TerrainTextureMap& textures() { return textures_; }
    /// The tileset files and images that have been read.
    const std::vector<CaseInput>& inputs() const { return inputs_; }

private:
    struct Tileset {
        JsonValue json;
        /// Of the file that holds it.
        std::string path;
        /// The entries of `tiles`, by their id within the tileset.
        std::map<int, JsonValue> tiles{};
    };

    Tileset readTileset(const JsonValue& entry, const std::string& mapPath);
    const Image& imageOf(const JsonValue& owner, const Tileset& tileset);
    std::optional<ConstImageView> findTile(const Tileset& tileset, int localId);

    ProjectFiles files_;
    int gridTileHeight_;
    std::map<TileId, Tileset> byFirstId_;
    std::map<std::string, Image> images_;
    TerrainTextureMap textures_;
    std::int64_t texturePixels_ = 0;
    std::vector<CaseInput> inputs_;
};

/// The id as Tiled shows it.
TileId withoutFlips(TileId id);

/// The path of the file that a field names, from the folder of the file at `path`. Throws InputError at the field
/// where there is no such file.
std::string readPathBeside(const JsonValue& field, const std::string& path, const ProjectFiles& files);

}  // namespace kiln::tilemap

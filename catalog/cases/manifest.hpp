// The JSON beside a baked PNG: the grid for a game's own loader, and the hash layout that PixiJS and Phaser load.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "ref/bake/bake.hpp"
#include "ref/bake/case.hpp"

namespace kiln {

/// The manifests of a baked sequence. The first is `<name>.json`, which is the one to load. A picture has none.
std::vector<SideFile> manifestFiles(const Sequence& sequence, const BakeOptions& options, const Hash& hash);

/// The grid of one PNG, and what its manifest says of the frames in it.
struct ManifestGrid : SheetGrid {
    bool wraps = true;
    /// False too for a page or a frame that is only a part of its loop.
    bool loops = true;
};

/// From the manifest beside a baked PNG; nothing where there is none. Throws InputError for a manifest whose grid makes
/// no sense.
std::optional<ManifestGrid> readManifestGrid(const std::filesystem::path& png);

}  // namespace kiln

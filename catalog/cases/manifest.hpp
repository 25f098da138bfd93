// The JSON beside a baked PNG: the grid for a game's own loader, and the hash layout that PixiJS and Phaser load.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "ref/bake/bake.hpp"
#include "ref/bake/case.hpp"

namespace kiln {

/// The manifests of a baked sequence. The first is `<name>.json`, which is the one to load.
std::vector<SideFile> manifestFiles(const Sequence& sequence, std::span<const Page> pages, const Hash& hash);

/// The grid of a baked PNG, from the manifest of the same name beside it; nothing where there is none. Throws
/// InputError for a manifest that does not describe a grid.
std::optional<SheetGrid> readManifestGrid(const std::filesystem::path& png);

}  // namespace kiln

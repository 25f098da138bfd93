// Finds the backgrounds and shaders in a game's source tree, and says what each would be in a project.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ref/base/error.hpp"

namespace kiln {

struct GameFile {
    /// In the game, as messages should name it.
    std::string source;
    /// Below a project.
    std::string path;
    std::string bytes;
};

struct GameTree {
    /// No two have one path.
    std::vector<GameFile> files;
    /// What looks like a definition or a shader and cannot be taken, each with the reason.
    std::vector<Warning> skipped;
    /// The shader ids that the definitions' layers name, sorted.
    std::vector<std::string> usedShaders;
};

/// Leaves out hidden folders, `node_modules`, and the folder `ignored`. Throws InputError where `root` is no folder.
GameTree readGameTree(const std::filesystem::path& root, const std::filesystem::path& ignored);

}  // namespace kiln

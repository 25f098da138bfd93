// A project: a folder with `catalog/` in it, or the catalog that is built into the binary.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/cases/json.hpp"

namespace kiln {

class ShaderLibrary;

/// Cheap to copy, and safe to use from many threads. A `path` is below the project and has forward slashes, such as
/// `catalog/levels/ring.level.json`. Shaders are read once, so open the project again to see an edit.
class Project {
public:
    /// The shipped `catalog/`, and the hash files (not the pictures) of `golden/images/`.
    static Project builtIn();
    /// Throws InputError when the folder has no `catalog/`.
    static Project open(const std::filesystem::path& folder);
    /// The project at or above `folder`.
    static std::optional<Project> nearest(const std::filesystem::path& folder);

    bool isBuiltIn() const { return root_.empty(); }
    /// Absolute, or empty for the built-in project.
    const std::filesystem::path& root() const { return root_; }
    /// The folder, or "the built-in catalog".
    std::string name() const;

    /// The paths of the files in and below a folder, sorted, without hidden ones. None for a missing folder.
    std::vector<std::string> list(std::string_view folder) const;
    bool has(std::string_view path) const;
    /// Throws InputError for a file that is missing or longer than `maxBytes`.
    std::string read(std::string_view path, std::size_t maxBytes) const;
    JsonValue readJson(std::string_view path) const;

    /// The file as messages should name it: from the working folder, or as `<built-in>/path`.
    std::string fileName(std::string_view path) const;
    /// The path of a file on disk, when it is below the project.
    std::optional<std::string> pathOf(const std::filesystem::path& file) const;

    const ShaderLibrary& shaders() const { return *shaders_; }

private:
    explicit Project(std::filesystem::path root);

    std::filesystem::path root_;
    std::shared_ptr<const ShaderLibrary> shaders_;
};

}  // namespace kiln

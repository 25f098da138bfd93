// Files that belong together, such as pages and their manifests, reach their folder together or not at all.
#pragma once

#include <filesystem>
#include <span>

namespace kiln {

/// A hidden folder inside the destination, which is removed with this object. Failures throw EnvironmentError.
class StagedFolder {
public:
    explicit StagedFolder(const std::filesystem::path& destination);
    StagedFolder(const StagedFolder&) = delete;
    StagedFolder& operator=(const StagedFolder&) = delete;
    ~StagedFolder();

    const std::filesystem::path& path() const { return path_; }
    /// Moves the staged file of the same name to each of these paths in the destination.
    void commit(std::span<const std::filesystem::path> files) const;

private:
    std::filesystem::path path_;
};

}  // namespace kiln

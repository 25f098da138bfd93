// An empty folder among the system's temporary files, which only this user can read.
#pragma once

#include <filesystem>

namespace kiln::view {

/// Removed with this object. Throws EnvironmentError.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace kiln::view

// Where tests find the checkout, the built program and the outside fixtures, and where they may write.
#pragma once

#include <filesystem>
#include <string_view>

namespace kiln::test {

std::filesystem::path sourceDir();
std::filesystem::path bitkilnBinary();
/// The folder `shared` beside the checkout. It may be missing, and tests that need it then skip.
std::filesystem::path sharedDir();

/// An empty folder that is removed with this object.
class TemporaryDir {
public:
    TemporaryDir();
    TemporaryDir(const TemporaryDir&) = delete;
    TemporaryDir& operator=(const TemporaryDir&) = delete;
    ~TemporaryDir();

    const std::filesystem::path& path() const { return path_; }
    /// Writes a file below the folder, and returns its path.
    std::filesystem::path write(const std::filesystem::path& relative, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

}  // namespace kiln::test

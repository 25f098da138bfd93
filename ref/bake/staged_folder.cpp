#include "ref/bake/staged_folder.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "ref/base/error.hpp"

namespace kiln {
namespace {

[[noreturn]] void failToWrite(const std::filesystem::path& path, std::error_code error) {
    throw EnvironmentError(fmt::format("{}: cannot be written: {}", path.string(), error.message()));
}

}  // namespace

StagedFolder::StagedFolder(const std::filesystem::path& destination) {
    std::error_code error;
    if (!destination.empty()) std::filesystem::create_directories(destination, error);
    if (error) failToWrite(destination, error);
    std::string name = destination / ".bitkiln-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) failToWrite(destination, {errno, std::generic_category()});
    path_ = name;
}

StagedFolder::~StagedFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

void StagedFolder::commit(std::span<const std::filesystem::path> files) const {
    std::error_code error;
    for (const std::filesystem::path& file : files) {
        if (std::filesystem::is_directory(file, error)) failToWrite(file, make_error_code(std::errc::is_a_directory));
    }
    for (const std::filesystem::path& file : files) {
        std::filesystem::rename(path_ / file.filename(), file, error);
        if (error) failToWrite(file, error);
    }
}

}  // namespace kiln

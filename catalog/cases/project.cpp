#include "catalog/cases/project.hpp"

#include "catalog/cases/shaders/library.hpp"

namespace kiln {
namespace {

bool isProjectFolder(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::is_directory(folder / "catalog", ignored);
}

}  // namespace

Project::Project(const ProjectFiles& files) : ProjectFiles(files), shaders_(std::make_shared<ShaderLibrary>(files)) {}

Project Project::builtIn() { return Project(ProjectFiles()); }

Project Project::open(const std::filesystem::path& folder) {
    if (!isProjectFolder(folder)) {
        throw InputError({.file = folder.string()},
                         "is not a project, because it has no folder catalog/; `bitkiln init` makes one");
    }
    return Project(ProjectFiles(folder));
}

std::optional<Project> Project::nearest(const std::filesystem::path& folder) {
    std::filesystem::path place = std::filesystem::weakly_canonical(std::filesystem::current_path() / folder);
    while (!isProjectFolder(place)) {
        if (!place.has_relative_path()) return std::nullopt;
        place = place.parent_path();
    }
    return open(place);
}

}  // namespace kiln

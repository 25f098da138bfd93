// The shaders that a project's layers can name: its own, and then the built-in templates.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "catalog/cases/project_files.hpp"
#include "catalog/cases/shaders/header.hpp"
#include "ref/bake/case.hpp"
#include "ref/shader/shader.hpp"

namespace kiln {

inline constexpr std::string_view shaderFolder = "catalog/shaders";
inline constexpr std::string_view noiseLibraryName = "tile-noise.glsl";

/// A shader that has been read and prepared, and is compiled when it is first needed. Safe to use from many threads.
class ShaderTemplate {
public:
    ShaderTemplate(PreparedShader source, std::vector<CaseInput> inputs);

    const PreparedShader& source() const { return source_; }
    const ShaderHeader& header() const { return header_; }
    /// Its own file, and then those that it includes.
    const std::vector<CaseInput>& inputs() const { return inputs_; }
    /// Throws InputError with the file and line.
    const Shader& compiled() const;

private:
    PreparedShader source_;
    ShaderHeader header_;
    std::vector<CaseInput> inputs_;
    mutable std::mutex mutex_;
    mutable std::optional<Shader> compiled_;
};

using ShaderPointer = std::shared_ptr<const ShaderTemplate>;

/// Safe to use from many threads.
class ShaderLibrary {
public:
    explicit ShaderLibrary(ProjectFiles files) : files_(std::move(files)) {}

    /// Sorted. Each `catalog/shaders/<id>.frag`, without or with the built-in ones.
    std::vector<std::string> ownIds() const;
    std::vector<std::string> ids() const;

    /// Null for an unknown id. Throws InputError for a shader that cannot be prepared.
    ShaderPointer find(const std::string& id) const;
    /// The message for an id that `find` does not know, with those that it does.
    std::string describeUnknown(const std::string& id) const;

    /// The shader at any path of the project, or at an absolute one. An include is looked for beside it, then in
    /// the project's shaders, then in the built-in ones. Throws InputError.
    ShaderPointer open(const std::string& path) const;

private:
    ProjectFiles files_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, ShaderPointer> found_;
};

}  // namespace kiln

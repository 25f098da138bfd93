// One frame of a shader file in one call: the reference renderer as other programs use it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "ref/image/image.hpp"

namespace kiln {

struct ShadeOptions {
    int width = 512;
    int height = 512;
    /// `u_time`.
    float time = 0;
    /// Scalars by uniform name, matrices by column. `u_resolution` is the size unless it is here; others are zero.
    std::map<std::string, std::vector<double>> uniforms{};
    /// Images by sampler name, with their top row at v = 1. A missing one is transparent black.
    std::map<std::string, ConstImageView> textures{};
};

/// The bytes as the shader writes them, top row first. An `#include` names a file from the shader's folder. Throws
/// InputError for a shader that does not compile or end, and for a uniform that it does not declare.
Image shadeFile(const std::filesystem::path& shaderFile, const ShadeOptions& options = {});

}  // namespace kiln

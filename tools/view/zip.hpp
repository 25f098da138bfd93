// Puts files into one ZIP archive, so that a bake of many is one download. PNGs are deflated already, so it stores.
#pragma once

#include <filesystem>
#include <span>

namespace kiln::view {

/// Each file goes in under its own name, without its folder. Throws InputError past the format's 4 GiB or 65,535 files.
void writeZip(const std::filesystem::path& archive, std::span<const std::filesystem::path> files);

}  // namespace kiln::view

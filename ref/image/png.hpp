// Whole PNG files in and out. Sheets too large to hold are written by png_stream.hpp instead.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "ref/image/image.hpp"

namespace kiln {

/// Any colour type and depth as straight RGBA8, with no gamma conversion. Throws InputError, which names `file`.
Image decodePng(std::string_view bytes, const std::string& file = {});

Image readPng(const std::filesystem::path& path);

/// Throws InputError for a size that stb_image_write, which counts bytes in an `int`, cannot encode.
void checkStbCanHold(int width, int height);

/// Through stb_image_write, whose bytes are the same on every machine. Throws as `checkStbCanHold` does.
std::string encodePng(ConstImageView image);

/// `encodePng` to a file that appears whole or not at all.
void writePng(const std::filesystem::path& path, ConstImageView image);

}  // namespace kiln

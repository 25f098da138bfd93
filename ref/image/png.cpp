#include "ref/image/png.hpp"

#include <fmt/core.h>
#include <spng.h>
#include <stb_image_write.h>

#include <array>
#include <climits>
#include <memory>
#include <new>

#include "ref/base/error.hpp"
#include "ref/base/files.hpp"
#include "ref/base/limits.hpp"

namespace kiln {
namespace {

/// Deflate cannot shrink data by more than this factor.
constexpr std::uint64_t bestDeflateRatio = 1032;

std::uint64_t pixelBytesInFile(const spng_ihdr& header) {
    constexpr std::array<int, 7> channelsByColourType{1, 0, 3, 1, 2, 0, 4};
    return std::uint64_t{header.width} * header.height * channelsByColourType.at(header.color_type) * header.bit_depth /
           8;
}

}  // namespace

Image decodePng(std::string_view bytes, const std::string& file) {
    if (!bytes.starts_with("\x89PNG")) throw InputError({.file = file}, "is not a PNG file");
    const auto check = [&](int status) {
        if (status == SPNG_OK) return;
        if (status == SPNG_IO_EOF) throw InputError({.file = file}, "is a PNG file that is cut short");
        if (status == SPNG_ECHUNK_LIMITS) {
            throw InputError({.file = file},
                             fmt::format("its text, profiles and other metadata are past the limit of {} bytes",
                                         limits::pngMetadataBytes));
        }
        throw InputError({.file = file}, fmt::format("is a damaged PNG file: {}", spng_strerror(status)));
    };
    const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> decoder(spng_ctx_new(0), spng_ctx_free);
    if (!decoder) throw std::bad_alloc();
    check(spng_set_png_buffer(decoder.get(), bytes.data(), bytes.size()));
    check(spng_set_chunk_limits(decoder.get(), limits::pngMetadataBytes, limits::pngMetadataBytes));
    spng_ihdr header{};
    check(spng_get_ihdr(decoder.get(), &header));
    try {
        checkImageSize(header.width, header.height);
    } catch (const InputError& error) {
        throw InputError({.file = file}, error.reason());
    }
    // A few bytes that claim gigabytes are refused before the gigabytes are allocated.
    if (pixelBytesInFile(header) > bytes.size() * bestDeflateRatio) check(SPNG_IO_EOF);

    Image image(static_cast<int>(header.width), static_cast<int>(header.height));
    const std::span<Rgba> pixels = image.pixels();
    check(spng_decode_image(decoder.get(), pixels.data(), pixels.size_bytes(), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    return image;
}

Image readPng(const std::filesystem::path& path) { return decodePng(readFile(path, limits::pngBytes), path.string()); }

void checkStbCanHold(int width, int height) {
    // Its output can reach 9/8 of the filtered rows, in a buffer whose capacity doubles.
    constexpr std::int64_t maxFilteredBytes = std::int64_t{INT_MAX} / 2 * 8 / 9;
    if ((std::int64_t{width} * 4 + 1) * height > maxFilteredBytes) {
        throw InputError(fmt::format("an image of {} by {} pixels is past the stb encoder's limit of {} million pixels",
                                     width, height, maxFilteredBytes / 4'000'000));
    }
}

std::string encodePng(ConstImageView image) {
    checkImageSize(image.width, image.height);
    checkStbCanHold(image.width, image.height);
    const auto append = [](void* bytes, void* data, int size) {
        static_cast<std::string*>(bytes)->append(static_cast<const char*>(data), size);
    };
    std::string bytes;
    const auto strideBytes = static_cast<int>(image.stride * sizeof(Rgba));
    if (stbi_write_png_to_func(append, &bytes, image.width, image.height, 4, image.pixels, strideBytes) == 0) {
        throw std::bad_alloc();
    }
    return bytes;
}

void writePng(const std::filesystem::path& path, ConstImageView image) { writeFile(path, encodePng(image)); }

}  // namespace kiln

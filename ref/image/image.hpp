// RGBA8 pixels, top row first: an image that owns them, and views of someone else's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace kiln {

/// Whether colour is straight or premultiplied is said by whoever hands it over.
struct alignas(4) Rgba {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;
    std::uint8_t a = 0;

    bool operator==(const Rgba&) const = default;
};

template <class Pixel>
struct BasicImageView {
    Pixel* pixels = nullptr;
    int width = 0;
    int height = 0;
    /// Pixels from the start of one row to the start of the next.
    std::ptrdiff_t stride = 0;

    std::span<Pixel> row(int y) const { return {pixels + y * stride, static_cast<std::size_t>(width)}; }
    Pixel& at(int x, int y) const { return pixels[y * stride + x]; }
    BasicImageView part(int left, int top, int partWidth, int partHeight) const {
        return {pixels + top * stride + left, partWidth, partHeight, stride};
    }
    operator BasicImageView<const Pixel>() const { return {pixels, width, height, stride}; }
};

using ImageView = BasicImageView<Rgba>;
using ConstImageView = BasicImageView<const Rgba>;

class Image {
public:
    Image() = default;
    /// Throws InputError for a side below 1 or past the limit.
    Image(int width, int height, Rgba fill = {});
    explicit Image(ConstImageView source);

    int width() const { return width_; }
    int height() const { return height_; }
    bool empty() const { return pixels_.empty(); }

    ImageView view() { return {pixels_.data(), width_, height_, width_}; }
    ConstImageView view() const { return {pixels_.data(), width_, height_, width_}; }
    operator ConstImageView() const { return view(); }

    Rgba& at(int x, int y) { return view().at(x, y); }
    const Rgba& at(int x, int y) const { return view().at(x, y); }
    std::span<Rgba> pixels() { return pixels_; }
    std::span<const Rgba> pixels() const { return pixels_; }

    bool operator==(const Image&) const = default;

private:
    int width_ = 0;
    int height_ = 0;
    std::vector<Rgba> pixels_;
};

/// Throws InputError for a side below 1 or past the limit.
void checkImageSize(std::int64_t width, std::int64_t height);

/// Copies between views of one size.
void copyPixels(ConstImageView source, ImageView target);

}  // namespace kiln

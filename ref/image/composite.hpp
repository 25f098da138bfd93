// Compositing of premultiplied spans: the one place where coverage meets colour. Each product of two bytes is divided
// by 255 and rounded to nearest.
#pragma once

#include <cstdint>
#include <span>

#include "ref/image/image.hpp"

namespace kiln {

constexpr std::uint8_t byteProduct(std::uint8_t a, std::uint8_t b) {
    return static_cast<std::uint8_t>(static_cast<std::uint16_t>(a * b + 127) / 255);
}

/// As on an HTML canvas, except that `sourceIn` leaves alone what the source does not cover.
enum class Composite { sourceOver, sourceIn, destinationOver, lighter };

/// Composites one colour into `target`, weighted by one byte of `coverage` per pixel.
void compositeColour(Rgba colour, const std::uint8_t* coverage, Composite mode, std::span<Rgba> target);

/// Composites `source` times `opacity` into `target`. `coverage` is one byte per pixel, or null for full coverage.
void compositePixels(const Rgba* source, std::uint8_t opacity, const std::uint8_t* coverage, Composite mode,
                     std::span<Rgba> target);

}  // namespace kiln

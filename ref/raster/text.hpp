// One line of UTF-8 text as a path, from the built-in DejaVu Sans: kerned, unhinted and without shaping.
#pragma once

#include <string_view>

#include "ref/raster/path.hpp"

namespace kiln {

enum class TextAlign { left, centre, right };
/// `middle` is halfway between the font's ascent and descent.
enum class TextBaseline { alphabetic, top, middle, bottom };

struct TextStyle {
    /// The height of the em square, as in CSS.
    double sizePx = 12;
    bool bold = false;
    TextAlign align = TextAlign::left;
    TextBaseline baseline = TextBaseline::alphabetic;
};

struct TextMetrics {
    /// How far the pen moves.
    double width = 0;
    /// The font's extent above and below the baseline. Both are positive.
    double ascent = 0;
    double descent = 0;
};

TextMetrics measureText(std::string_view text, const TextStyle& style);

/// For a non-zero fill, or a stroke. A character that the font lacks is a box; a malformed byte is U+FFFD.
Path textPath(std::string_view text, const Vec2& anchor, const TextStyle& style);

}  // namespace kiln

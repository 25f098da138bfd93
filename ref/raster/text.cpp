#include "ref/raster/text.hpp"

#include <stb_truetype.h>

#include <algorithm>
#include <cwchar>
#include <locale>
#include <string>
#include <vector>

#include "ref/base/embedded.hpp"

namespace kiln {

/// DejaVuSans-Bold.ttf and DejaVuSans.ttf, in that order.
std::span<const EmbeddedFile> builtInFonts();

namespace {

struct Face {
    stbtt_fontinfo font{};
    /// In font units; the descent is negative.
    int ascent = 0;
    int descent = 0;
    int unitsPerEm = 0;

    explicit Face(std::string_view bytes) {
        stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(bytes.data()), 0);
        stbtt_GetFontVMetrics(&font, &ascent, &descent, nullptr);
        unitsPerEm = static_cast<int>(std::lround(1 / stbtt_ScaleForMappingEmToPixels(&font, 1)));
    }
};

const Face& faceOf(const TextStyle& style) {
    static const Face bold(builtInFonts()[0].bytes);
    static const Face regular(builtInFonts()[1].bytes);
    return style.bold ? bold : regular;
}

std::u32string decodeUtf8(std::string_view text) {
    const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
    const std::u8string bytes(text.begin(), text.end());
    std::u32string characters(bytes.size(), U'\0');
    const char8_t* in = bytes.data();
    const char8_t* const inEnd = in + bytes.size();
    char32_t* out = characters.data();
    for (std::mbstate_t state{}; in != inEnd; ++in) {
        utf8.in(state, in, inEnd, in, out, characters.data() + characters.size(), out);
        if (in == inEnd) break;
        *out++ = U'\uFFFD';
    }
    characters.resize(out - characters.data());
    return characters;
}

/// Glyphs and where each starts, in font units.
struct GlyphRun {
    std::vector<std::pair<int, std::int64_t>> glyphs;
    std::int64_t width = 0;
};

GlyphRun layOut(const Face& face, std::string_view text) {
    GlyphRun run;
    for (const char32_t character : decodeUtf8(text)) {
        // As on an HTML canvas, tabs and line ends are spaces.
        const bool blank = character >= U'\t' && character <= U'\r';
        const int glyph = stbtt_FindGlyphIndex(&face.font, blank ? ' ' : static_cast<int>(character));
        if (!run.glyphs.empty()) run.width += stbtt_GetGlyphKernAdvance(&face.font, run.glyphs.back().first, glyph);
        run.glyphs.emplace_back(glyph, run.width);
        int advance = 0;
        stbtt_GetGlyphHMetrics(&face.font, glyph, &advance, nullptr);
        run.width += advance;
    }
    return run;
}

TextMetrics metricsOf(const Face& face, const GlyphRun& run, double scale) {
    return {static_cast<double>(run.width) * scale, face.ascent * scale, -face.descent * scale};
}

/// From the anchor to the start of the baseline.
Vec2 penOffset(const TextMetrics& metrics, const TextStyle& style) {
    Vec2 offset(0, 0);
    if (style.align == TextAlign::centre) offset.x() = -metrics.width / 2;
    if (style.align == TextAlign::right) offset.x() = -metrics.width;
    if (style.baseline == TextBaseline::top) offset.y() = metrics.ascent;
    if (style.baseline == TextBaseline::middle) offset.y() = (metrics.ascent - metrics.descent) / 2;
    if (style.baseline == TextBaseline::bottom) offset.y() = -metrics.descent;
    return offset;
}

void addGlyph(Path& path, const Face& face, int glyph, const Vec2& origin, double scale) {
    const auto place = [&](int x, int y) -> Vec2 { return origin + Vec2(x * scale, -y * scale); };
    stbtt_vertex* vertices = nullptr;
    const int count = stbtt_GetGlyphShape(&face.font, glyph, &vertices);
    // TrueType outlines have no cubics.
    for (const stbtt_vertex& vertex : std::span(vertices, count)) {
        if (vertex.type == STBTT_vmove) path.close().moveTo(place(vertex.x, vertex.y));
        if (vertex.type == STBTT_vline) path.lineTo(place(vertex.x, vertex.y));
        if (vertex.type == STBTT_vcurve) path.quadTo(place(vertex.cx, vertex.cy), place(vertex.x, vertex.y));
    }
    path.close();
    stbtt_FreeShape(&face.font, vertices);
}

}  // namespace

TextMetrics measureText(std::string_view text, const TextStyle& style) {
    const Face& face = faceOf(style);
    return metricsOf(face, layOut(face, text), style.sizePx / face.unitsPerEm);
}

Path textPath(std::string_view text, const Vec2& anchor, const TextStyle& style) {
    const Face& face = faceOf(style);
    const double scale = style.sizePx / face.unitsPerEm;
    const GlyphRun run = layOut(face, text);
    const Vec2 pen = anchor + penOffset(metricsOf(face, run, scale), style);
    Path path;
    for (const auto& [glyph, start] : run.glyphs) {
        addGlyph(path, face, glyph, pen + Vec2(static_cast<double>(start) * scale, 0), scale);
    }
    return path;
}

}  // namespace kiln

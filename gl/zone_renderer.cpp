#include "gl/zone_renderer.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "gl/context.hpp"
#include "gl/pass.hpp"

namespace kiln::gl {
namespace {

// Lengths are in cells from the tile's first corner, so that floats are spent on the level and not on its offset.
constexpr std::string_view zoneVertexShader = R"(#version 300 es
layout(location = 0) in vec4 a_segment;
layout(location = 1) in vec4 a_reach;
layout(location = 2) in vec4 a_colour;
uniform vec2 u_tile;
flat out vec4 v_segment;
flat out vec4 v_reach;
flat out vec4 v_colour;
void main() {
    vec2 low = clamp(min(a_segment.xy, a_segment.zw) - a_reach.x - 1.0, vec2(0.0), u_tile);
    vec2 high = clamp(max(a_segment.xy, a_segment.zw) + a_reach.x + 1.0, vec2(0.0), u_tile);
    vec2 corner = mix(low, high, vec2(gl_VertexID & 1, gl_VertexID >> 1)) / u_tile;
    gl_Position = vec4(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y, 0.0, 1.0);
    v_segment = a_segment;
    v_reach = a_reach;
    v_colour = a_colour;
}
)";

constexpr std::string_view zoneFragmentShader = R"(#version 300 es
precision highp float;
uniform vec2 u_tile;
flat in vec4 v_segment;
flat in vec4 v_reach;  // The radius, and the margin of the prefilter's box.
flat in vec4 v_colour;
out vec4 colour;
void main() {
    vec2 centre = vec2(gl_FragCoord.x, u_tile.y - gl_FragCoord.y);
    vec2 a = v_segment.xy;
    vec2 b = v_segment.zw;
    vec2 pastBox = max(min(a, b) - centre, centre - max(a, b));
    if (max(pastBox.x, pastBox.y) > v_reach.y) discard;
    float lengthSq = dot(b - a, b - a);
    float t = lengthSq > 0.0 ? clamp(dot(centre - a, b - a) / lengthSq, 0.0, 1.0) : 0.0;
    vec2 away = centre - (a + t * (b - a));
    if (dot(away, away) > v_reach.x * v_reach.x) discard;
    colour = v_colour;
}
)";

/// The smallest texture side that OpenGL ES 3 promises.
constexpr int zoneTileSide = 2048;

struct ZoneShape {
    Capsule capsule;
    double boxMargin;
    ZoneType zone;
};

/// Later shapes replace earlier ones, so the first match is drawn last.
std::vector<ZoneShape> shapesBackToFront(const Level& level) {
    const ZoneLayout& layout = level.layout;
    const std::vector<Capsule> hubs = hubCapsules(layout);
    const std::vector<Capsule> spokes = spokeCapsules(layout);
    std::vector<ZoneShape> shapes;
    if (level.prefilterMargin) {
        for (const Capsule& spoke : spokes) shapes.push_back({spoke, spoke.radius, ZoneType::spokeDark});
    }
    for (std::size_t i = spokes.size(); i-- > 0;) {
        shapes.push_back({spokes[i], level.prefilterMargin.value_or(spokes[i].radius),
                          spokeZone(layout, layout.spokes[i], level.illumination)});
    }
    for (std::size_t i = hubs.size(); i-- > 0;) {
        shapes.push_back({hubs[i], hubs[i].radius, hubZone(layout.hubs[i], level.illumination)});
    }
    return shapes;
}

class ZoneShaderRenderer final : public Renderer {
public:
    ZoneShaderRenderer(const Level& level, const ZonePalette& palette)
        : lattice_(level.lattice()), shapes_(shapesBackToFront(level)), palette_(palette) {}

    Image frame(int /*index*/) override {
        const ContextLock lock;
        Image image(lattice_.cols, lattice_.rows);
        for (int top = 0; top < image.height(); top += zoneTileSide) {
            for (int left = 0; left < image.width(); left += zoneTileSide) {
                Texture tile(std::min(zoneTileSide, image.width() - left),
                             std::min(zoneTileSide, image.height() - top));
                tile.clear(colourOf(ZoneType::wilds));
                pass_.set("u_tile", {1.0 * tile.width(), 1.0 * tile.height()});
                pass_.drawQuads(tile, attributes(left, top), 3, {}, Blending::replace);
                tile.read(image.view().part(left, top, tile.width(), tile.height()));
            }
        }
        return image;
    }

private:
    Rgba colourOf(ZoneType zone) const { return palette_[static_cast<std::size_t>(zone)]; }

    std::vector<float> attributes(int left, int top) const {
        const double cell = lattice_.cellSize;
        const auto col = [&](double x) { return (x - lattice_.originX) / cell - left; };
        const auto row = [&](double y) { return (y - lattice_.originY) / cell - top; };
        std::vector<float> floats;
        for (const auto& [capsule, boxMargin, zone] : shapes_) {
            const Rgba colour = colourOf(zone);
            for (const double value :
                 {col(capsule.ax), row(capsule.ay), col(capsule.bx), row(capsule.by), capsule.radius / cell,
                  boxMargin / cell, 0.0, 0.0, colour.r / 255.0, colour.g / 255.0, colour.b / 255.0, colour.a / 255.0}) {
                floats.push_back(static_cast<float>(value));
            }
        }
        return floats;
    }

    Lattice lattice_;
    std::vector<ZoneShape> shapes_;
    ZonePalette palette_;
    Pass pass_{zoneVertexShader, zoneFragmentShader};
};

/// Sixteen roundings of the largest float that the shader holds for this shape, and whatever doubles may lose.
double floatSlack(const Capsule& shape, const Lattice& lattice) {
    const double furthest = std::max({std::abs(shape.ax - lattice.originX), std::abs(shape.bx - lattice.originX),
                                      std::abs(shape.ay - lattice.originY), std::abs(shape.by - lattice.originY)});
    const double extent = lattice.cellSize * std::max(lattice.cols, lattice.rows);
    return std::max({furthest, extent, shape.radius}) * 0x1p-20 + roundingSlack(shape, lattice);
}

}  // namespace

std::unique_ptr<Renderer> openZoneRenderer(const Level& level, const ZonePalette& palette) {
    return std::make_unique<ZoneShaderRenderer>(level, palette);
}

bool isWithinRoundingOfBoundary(const Level& level, int col, int row) {
    const Lattice lattice = level.lattice();
    const double x = lattice.centreX(col);
    const double y = lattice.centreY(row);
    return std::ranges::any_of(shapesBackToFront(level), [&](const ZoneShape& shape) {
        const auto [ax, ay, bx, by, radius] = shape.capsule;
        const double pastCapsule = std::sqrt(pointToSegmentDistSq(x, y, ax, ay, bx, by)) - radius;
        const double pastBox =
            std::max({std::min(ax, bx) - x, x - std::max(ax, bx), std::min(ay, by) - y, y - std::max(ay, by)});
        return std::abs(std::max(pastCapsule, pastBox - shape.boxMargin)) <= floatSlack(shape.capsule, lattice);
    });
}

}  // namespace kiln::gl

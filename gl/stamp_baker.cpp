#include "gl/stamp_baker.hpp"

#include <utility>
#include <vector>

#include "gl/context.hpp"
#include "ref/image/blur.hpp"

namespace kiln::gl {
namespace {

constexpr std::string_view stampTintShader = R"(#version 300 es
precision highp float;
uniform sampler2D u_mask;
uniform vec4 u_tint;
out vec4 colour;
void main() {
    colour = vec4(u_tint.rgb, 1.0) * u_tint.a * texelFetch(u_mask, ivec2(gl_FragCoord.xy), 0).a;
})";

/// A symmetric filter along one axis, with transparency outside the image.
constexpr std::string_view stampFilterShader = R"(#version 300 es
precision highp float;
precision highp int;
uniform sampler2D u_source;
uniform highp sampler2D u_weights;
uniform ivec2 u_step;
out vec4 colour;
void main() {
    int taps = textureSize(u_weights, 0).x;
    ivec2 size = textureSize(u_source, 0);
    colour = vec4(0.0);
    for (int tap = 1 - taps; tap < taps; ++tap) {
        ivec2 at = ivec2(gl_FragCoord.xy) + tap * u_step;
        if (all(greaterThanEqual(at, ivec2(0))) && all(lessThan(at, size))) {
            colour += texelFetch(u_source, at, 0) * texelFetch(u_weights, ivec2(abs(tap), 0), 0).r;
        }
    }
})";

Texture weightTable(const std::vector<float>& weights) {
    std::vector<float> table;
    for (const float weight : weights) table.insert(table.end(), {weight, 0, 0, 0});
    return {static_cast<int>(weights.size()), 1, table};
}

std::vector<float> tentWeights(int halfWidth) {
    std::vector<float> weights;
    for (int rise = halfWidth; rise > 0; --rise) {
        weights.push_back(static_cast<float>(rise) / static_cast<float>(halfWidth * halfWidth));
    }
    return weights;
}

}  // namespace

StampBaker::StampBaker() : tint_(stampTintShader), filter_(stampFilterShader) {}

Image StampBaker::bake(ConstImageView mask, Rgba tint, double sigmaPx) {
    const ContextLock lock;
    Texture spare(mask);
    Texture stamp(mask.width, mask.height);
    tint_.set("u_tint", {tint.r / 255.0, tint.g / 255.0, tint.b / 255.0, tint.a / 255.0});
    tint_.draw(stamp, {{"u_mask", &spare}});

    const auto filterBothAxes = [&](const std::vector<float>& weights, double step) {
        if (weights.size() == 1) return;
        const Texture table = weightTable(weights);
        for (const auto& [x, y] : {std::pair(step, 0.0), std::pair(0.0, step)}) {
            filter_.set("u_step", {x, y});
            filter_.draw(spare, {{"u_source", &stamp}, {"u_weights", &table}});
            std::swap(stamp, spare);
        }
    };
    const BlurKernel kernel = blurKernel(sigmaPx);
    filterBothAxes(tentWeights(kernel.stride), 1);
    filterBothAxes(kernel.weights, kernel.stride);
    return stamp.read();
}

}  // namespace kiln::gl

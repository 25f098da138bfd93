#include "gl/background_renderer.hpp"

#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "gl/context.hpp"
#include "gl/shader_renderer.hpp"
#include "ref/image/alpha.hpp"

namespace kiln::gl {
namespace {

std::string_view blendFormula(Blend blend) {
    switch (blend) {
    case Blend::alpha: return "s + d * (1.0 - s.a)";
    case Blend::additive: return "d + s";
    case Blend::multiply: return "d * s + d * (1.0 - s.a) + s * (1.0 - d.a)";
    case Blend::screen: return "d + s - d * s";
    case Blend::erase: return "d * (1.0 - s.a)";
    }
    return {};
}

/// Blending is a shader because `multiply` is not a fixed-function blend.
Pass blendPass(const Layer& layer) {
    Pass pass(fmt::format(R"(#version 300 es
precision highp float;
uniform highp sampler2D u_layer, u_below;
uniform float u_opacity;
out vec4 colour;
void main() {{
    vec4 s = texelFetch(u_layer, ivec2(gl_FragCoord.xy), 0);
    vec4 d = texelFetch(u_below, ivec2(gl_FragCoord.xy), 0);
    s = {} * u_opacity;
    colour = {};
}})",
                          layer.premultiplied ? "s" : "vec4(s.rgb * s.a, s.a)", blendFormula(layer.blend)));
    pass.set("u_opacity", {layer.opacity});
    return pass;
}

class BackgroundRenderer final : public Renderer {
public:
    BackgroundRenderer(const Background& background, const FrameSet& frames)
        : asWritten_(background.asWritten),
          times_(frames.times),
          shaded_(frames.width, frames.height),
          composite_(frames.width, frames.height),
          blended_(frames.width, frames.height) {
        for (const Layer& layer : background.layers) {
            const bool skipsBlend = layers_.empty() && background.startsUnblended();
            layers_.push_back({layer,
                               ShaderPass(layer.shader.source(), frameUniforms(layer, frames), layer.textureViews()),
                               skipsBlend ? std::nullopt : std::optional(blendPass(layer))});
        }
    }

    Image frame(int index) override {
        Image image = drawComposite(times_.at(index));
        if (!asWritten_) unpremultiply(image.view());
        return image;
    }

private:
    struct LayerPasses {
        Layer layer;
        ShaderPass shade;
        std::optional<Pass> blend;
    };

    Image drawComposite(double loopTime) {
        const ContextLock lock;
        if (!layers_.empty() && (layers_.front().blend || layers_.front().layer.readsLayersBelow())) composite_.clear();
        for (auto& [layer, shade, blend] : layers_) {
            Samplers below;
            if (layer.readsLayersBelow()) below[layersBelowSampler] = &composite_;
            shade.draw(shaded_, layer.timeAt(loopTime), below);
            if (blend) blend->draw(blended_, {{"u_layer", &shaded_}, {"u_below", &composite_}});
            std::swap(composite_, blend ? blended_ : shaded_);
        }
        return composite_.read();
    }

    bool asWritten_;
    std::vector<double> times_;
    std::vector<LayerPasses> layers_;
    Texture shaded_;
    Texture composite_;
    Texture blended_;
};

}  // namespace

std::unique_ptr<Renderer> openBackground(const Background& background, const FrameSet& frames) {
    const ContextLock lock;
    return std::make_unique<BackgroundRenderer>(background, frames);
}

}  // namespace kiln::gl

#include "ref/background/background.hpp"

#include "ref/base/parallel.hpp"

namespace kiln {

bool Layer::readsLayersBelow() const {
    return shader.reads(layersBelowSampler) && !textures.contains(layersBelowSampler);
}

Textures Layer::textureViews() const {
    Textures views;
    for (const auto& [name, image] : textures) views[name] = image->view();
    return views;
}

bool Background::startsUnblended() const {
    if (layers.empty()) return false;
    const Layer& lowest = layers.front();
    return asWritten || (lowest.blend != Blend::erase && lowest.premultiplied && lowest.opacity == 1);
}

std::vector<double> loopTimes(int count) {
    const DefaultFloatEnvironment environment;
    std::vector<double> times(count);
    for (int frame = 0; frame < count; ++frame) times[frame] = static_cast<double>(frame) / count;
    return times;
}

UniformValues frameUniforms(const Layer& layer, const FrameSet& frames) {
    UniformValues values = layer.uniforms;
    values.try_emplace("u_resolution", std::vector<double>{1.0 * frames.width, 1.0 * frames.height});
    values.try_emplace("u_frameCount", std::vector<double>{1.0 * frames.loopFrames});
    return values;
}

}  // namespace kiln

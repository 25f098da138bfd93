#include "ref/background/background.hpp"

namespace kiln {

bool Layer::readsLayersBelow() const {
    return shader.reads(layersBelowSampler) && !textures.contains(layersBelowSampler);
}

Textures Layer::textureViews() const {
    Textures views;
    for (const auto& [name, image] : textures) views[name] = image->view();
    return views;
}

std::vector<double> loopTimes(int count) {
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

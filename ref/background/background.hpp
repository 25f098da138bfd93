// A background ready to draw: a stack of compiled shaders, each with its values and its blend.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ref/image/image.hpp"
#include "ref/shader/shader.hpp"

namespace kiln {

/// With S a layer's premultiplied colour times its opacity and D the layers below, on all four channels.
enum class Blend {
    /// S + D (1 - Sa)
    alpha,
    /// D + S
    additive,
    /// D S + D (1 - Sa) + S (1 - Da)
    multiply,
    /// D + S - D S
    screen,
    /// D (1 - Sa)
    erase,
};

/// The sampler through which a layer sees the premultiplied RGBA8 composite of the layers below it.
inline constexpr const char* layersBelowSampler = "u_prev";

/// The shader writes RGBA8. Those bytes, in floats, are premultiplied if need be, scaled by the opacity and blended,
/// and the result is rounded into the RGBA8 accumulator.
struct Layer {
    std::string id;
    Shader shader;
    /// All but what `frameUniforms` adds, and `u_time`.
    UniformValues uniforms{};
    /// By sampler name, with the bytes as the files have them.
    std::map<std::string, std::shared_ptr<const Image>> textures{};
    Blend blend = Blend::alpha;
    float opacity = 1;
    /// False when the shader writes straight colour.
    bool premultiplied = true;
    double phase = 0;
    double frequency = 1;

    /// Its `u_time` when the loop is at `loopTime`.
    float timeAt(double loopTime) const { return static_cast<float>(loopTime * frequency + phase); }
    /// Whether it samples the composite below it. A texture that is given as `u_prev` takes that one's place.
    bool readsLayersBelow() const;
    Textures textureViews() const;
};

struct Background {
    /// Bottom first, without the disabled ones.
    std::vector<Layer> layers{};
    /// The frames are the bytes of the only layer as its shader wrote them: not blended, and not made straight.
    bool asWritten = false;

    /// Whether the lowest layer's bytes are already the composite, so that it needs no blending.
    bool startsUnblended() const;
};

/// Which frames of a background to draw.
struct FrameSet {
    int width = 0;
    int height = 0;
    /// The time in the loop of each frame.
    std::vector<double> times{};
    /// The frames in a whole loop, which is more than `times` has when one frame is asked for.
    int loopFrames = 1;
};

/// Frame i of a closed loop is at i / count, so the frame after the last would be the first.
std::vector<double> loopTimes(int count);

/// A layer's uniforms, and those that follow from the frames: `u_resolution` and `u_frameCount`. The shader need not
/// declare them all.
UniformValues frameUniforms(const Layer& layer, const FrameSet& frames);

}  // namespace kiln

// A bare fragment shader on GL, with its bytes as written: the counterpart of `shadeFrame`.
#pragma once

#include <map>
#include <string>

#include "gl/pass.hpp"
#include "ref/shader/shader.hpp"

namespace kiln::gl {

/// A prepared shader with its uniforms and textures on the device.
class ShaderPass {
public:
    ShaderPass(const PreparedShader& source, const UniformValues& uniforms, const Textures& textures = {});

    /// Replaces all of `target`; a discarded pixel is transparent black. `more` holds samplers that change per frame.
    void draw(Texture& target, float time, Samplers more = {});

private:
    Pass pass_;
    std::map<std::string, Texture> textures_;
};

Image shadeFrame(const PreparedShader& source, const UniformValues& uniforms, int width, int height, float time,
                 const Textures& textures = {});

}  // namespace kiln::gl

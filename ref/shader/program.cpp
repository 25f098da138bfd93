#include "ref/shader/program.hpp"

#include <algorithm>

#include "ref/base/parallel.hpp"
#include "ref/shader/oracle/rectangle.hpp"

namespace kiln {

struct Program::Compiled {
    Shader shader;
    std::vector<std::uint32_t> slots;
    ir::FrameSize frame;
};

Program::Program(const Shader& shader, const UniformValues& uniforms, int width, int height,
                 Interpreter /*interpreter*/) {
    checkImageSize(width, height);
    const DefaultFloatEnvironment environment;
    compiled_ = std::make_shared<const Compiled>(
        Compiled{shader, ir::initialSlots(shader.module(), uniforms), {width, height}});
}

int Program::width() const { return compiled_->frame.width; }

int Program::height() const { return compiled_->frame.height; }

bool Program::dependsOnTime() const { return compiled_->shader.reads("u_time"); }

void Program::shade(int left, int top, std::span<const float> times, std::span<const ImageView> targets,
                    const Textures& textures) const {
    const DefaultFloatEnvironment environment;
    const ir::Module& module = compiled_->shader.module();
    Oracle oracle(module, compiled_->slots, ir::textureTable(module, textures));
    for (std::size_t i = 0; i < times.size(); ++i)
        shadeRectangle(oracle, compiled_->frame, left, top, times[i], targets[i]);
}

void Program::evaluate(std::span<const SamplePoint> points, std::span<FloatColour> colours,
                       const Textures& textures) const {
    const DefaultFloatEnvironment environment;
    const ir::Module& module = compiled_->shader.module();
    Oracle oracle(module, compiled_->slots, ir::textureTable(module, textures));
    for (std::size_t i = 0; i < points.size(); ++i) colours[i] = oracle.shadePoint(compiled_->frame, points[i]);
}

Image shadeFrame(const Program& program, float time, const Textures& textures) {
    constexpr int bandRows = 32;
    Image image(program.width(), program.height());
    parallelFor((image.height() + bandRows - 1) / bandRows, [&](int band) {
        const int top = band * bandRows;
        const ImageView rows = image.view().part(0, top, image.width(), std::min(bandRows, image.height() - top));
        program.shade(0, top, {&time, 1}, {&rows, 1}, textures);
    });
    return image;
}

}  // namespace kiln

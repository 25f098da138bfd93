#include "ref/shader/program.hpp"

#include <algorithm>
#include <cassert>
#include <optional>

#include "ref/base/lazy.hpp"
#include "ref/base/parallel.hpp"
#include "ref/shader/oracle/rectangle.hpp"
#include "ref/shader/passes/place.hpp"
#include "ref/shader/passes/specialise.hpp"
#include "ref/shader/simd/batches.hpp"
#include "ref/shader/tape/schedule.hpp"

namespace kiln {

/// Each way of running has its own tape. Where there is none, the oracle runs.
struct Program::Compiled {
    Compiled(const Shader& source, const UniformValues& uniforms, ir::FrameSize size, Interpreter chosen)
        : shader(source), slots(ir::initialSlots(source.module(), uniforms)), frame(size), interpreter(chosen) {}

    Shader shader;
    std::vector<std::uint32_t> slots;
    ir::FrameSize frame;
    Interpreter interpreter;

    Lazy<std::optional<passes::Graph>> grid;
    Lazy<std::optional<tape::Tape>> oneFrame;
    Lazy<std::optional<tape::Tape>> manyFrames;
    Lazy<std::optional<tape::Tape>> points;
    Lazy<bool> dependsOnTime;

    std::optional<passes::Graph> placedGraph(passes::Domain domain) const {
        if (interpreter == Interpreter::scalar) return std::nullopt;
        const std::optional<passes::Graph> graph = passes::specialise(shader.module(), slots, frame, domain);
        return graph ? std::optional(passes::place(*graph)) : std::nullopt;
    }

    const std::optional<passes::Graph>& gridGraph() const {
        return grid.get([&] { return placedGraph(passes::Domain::grid); });
    }

    const std::optional<tape::Tape>& gridTape(bool hoistsTime) const {
        return (hoistsTime ? manyFrames : oneFrame).get([&] {
            return gridGraph() ? std::optional(tape::schedule(*gridGraph(), hoistsTime)) : std::nullopt;
        });
    }

    const std::optional<tape::Tape>& pointsTape() const {
        return points.get([&] {
            std::optional<passes::Graph> graph = placedGraph(passes::Domain::points);
            return graph ? std::optional(tape::schedule(std::move(*graph), false)) : std::nullopt;
        });
    }
};

Program::Program(const Shader& shader, const UniformValues& uniforms, int width, int height, Interpreter interpreter) {
    checkImageSize(width, height);
    const DefaultFloatEnvironment environment;
    compiled_ = std::make_shared<const Compiled>(shader, uniforms, ir::FrameSize{width, height}, interpreter);
}

int Program::width() const { return compiled_->frame.width; }

int Program::height() const { return compiled_->frame.height; }

bool Program::dependsOnTime() const {
    return compiled_->dependsOnTime.get([&] {
        const DefaultFloatEnvironment environment;
        const std::optional<passes::Graph>& graph = compiled_->gridGraph();
        if (!graph) return compiled_->shader.reads("u_time");
        const std::vector<bool> moves = passes::timeDependence(*graph);
        return std::find(moves.begin(), moves.end(), true) != moves.end();
    });
}

void Program::shade(int left, int top, std::span<const float> times, std::span<const ImageView> targets,
                    const Textures& textures) const {
    assert(times.size() == targets.size());
    if (times.empty()) return;
    const DefaultFloatEnvironment environment;
    const ir::Module& module = compiled_->shader.module();
    const ir::TextureTable table = ir::textureTable(module, textures);
    const auto onOracle = [&](int partLeft, int partTop, float time, ImageView target) {
        Oracle oracle(module, compiled_->slots, table);
        shadeRectangle(oracle, compiled_->frame, partLeft, partTop, time, target);
    };
    if (const std::optional<tape::Tape>& tape = compiled_->gridTape(times.size() > 1)) {
        simd::Runner runner(*tape, table);
        simd::shadeTiles(runner, compiled_->frame, left, top, times, targets, std::cref(onOracle));
    } else {
        for (std::size_t i = 0; i < times.size(); ++i) onOracle(left, top, times[i], targets[i]);
    }
}

void Program::evaluate(std::span<const SamplePoint> points, std::span<FloatColour> colours,
                       const Textures& textures) const {
    assert(points.size() == colours.size());
    const DefaultFloatEnvironment environment;
    const ir::Module& module = compiled_->shader.module();
    const ir::TextureTable table = ir::textureTable(module, textures);
    const auto onOracle = [&](std::span<const SamplePoint> part, std::span<FloatColour> partColours) {
        Oracle oracle(module, compiled_->slots, table);
        for (std::size_t i = 0; i < part.size(); ++i) partColours[i] = oracle.shadePoint(compiled_->frame, part[i]);
    };
    if (const std::optional<tape::Tape>& tape = compiled_->pointsTape()) {
        simd::Runner runner(*tape, table);
        simd::shadePoints(runner, compiled_->frame, module.hasDerivatives, points, colours, std::cref(onOracle));
    } else {
        onOracle(points, colours);
    }
}

Image shadeFrame(const Program& program, float time, const Textures& textures) {
    Image image(program.width(), program.height());
    parallelFor((image.height() + tape::batchRows - 1) / tape::batchRows, [&](int band) {
        const int top = band * tape::batchRows;
        const ImageView rows =
            image.view().part(0, top, image.width(), std::min(tape::batchRows, image.height() - top));
        program.shade(0, top, {&time, 1}, {&rows, 1}, textures);
    });
    return image;
}

}  // namespace kiln

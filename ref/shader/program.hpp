// A shader with its uniforms and frame size fixed, ready to run on either interpreter.
#pragma once

#include <memory>
#include <span>

#include "ref/image/image.hpp"
#include "ref/math/point.hpp"
#include "ref/shader/shader.hpp"

namespace kiln {

/// Both give the same bits. The scalar one is the oracle.
enum class Interpreter { simd, scalar };

/// Immutable, and cheap to copy. Each call works on the calling thread alone, and many threads may call at once.
/// A pixel that passes the step budget throws InputError with the line of its loop.
class Program {
public:
    Program(const Shader& shader, const UniformValues& uniforms, int width, int height,
            Interpreter interpreter = Interpreter::simd);

    int width() const;
    int height() const;
    /// False when every frame is the same.
    bool dependsOnTime() const;

    /// Shades one rectangle of the frame at each of `times`, into the matching target, with the bytes as the shader
    /// wrote them. The targets have one size, and (`left`, `top`) is their corner in the frame. Work that does not
    /// depend on time is done once per call, so pass many times at once. Multiples of 32 pixels waste nothing.
    void shade(int left, int top, std::span<const float> times, std::span<const ImageView> targets,
               const Textures& textures = {}) const;

    /// The shader's output at any points, neither clamped nor rounded. Each point is the bottom left of a quad of
    /// its own, with this program's pixel size.
    void evaluate(std::span<const SamplePoint> points, std::span<FloatColour> colours,
                  const Textures& textures = {}) const;

private:
    struct Compiled;
    std::shared_ptr<const Compiled> compiled_;
};

/// A whole frame, shaded in parallel.
Image shadeFrame(const Program& program, float time, const Textures& textures = {});

}  // namespace kiln

// Finds the places in a shader where GPUs will disagree with the reference, or with each other.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ref/base/error.hpp"
#include "ref/shader/shader.hpp"

namespace kiln {

enum class HazardKind {
    notFinite,
    outsideDomain,
    atanOfOrigin,
    reversedEdges,
    negativeRemainder,
    undefinedInteger,
    unwrittenVariable,
    indexOutOfRange,
    divergentDerivative,
    amplifiedError,
};

/// Something that GLSL leaves open, and whose result reaches the shader's output.
struct Hazard {
    HazardKind kind = HazardKind::notFinite;
    /// The user's file and line.
    Location where;
    /// That line's text, without its indentation.
    std::string sourceLine;
    /// A pixel where it happens, counted from the frame's top left, and the `u_time` of that frame.
    int x = 0;
    int y = 0;
    float time = 0;
    /// What happens and what to write instead, without the location and the pixel.
    std::string message;
};

/// The hazards met on a sparse sample of the pixels of a `width` by `height` frame at some of `times`: one for each
/// kind and line, in the order of the source. Works on the calling thread. A pixel that passes the step budget throws
/// InputError.
std::vector<Hazard> findHazards(const Shader& shader, const UniformValues& uniforms, const Textures& textures,
                                int width, int height, std::span<const float> times);

}  // namespace kiln

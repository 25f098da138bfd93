// Finds the places in a shader where GPUs will disagree with the reference, or with each other.
#pragma once

#include <cstdint>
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

/// Which pixels to search, and for how long.
struct HazardScope {
    int width = 1;
    int height = 1;
    /// Values of `u_time`; at least one.
    std::span<const float> times;
    /// The search ends once it has run this many statements on quads, or has seen every pixel. A short shader is
    /// searched everywhere and a long one on a sample, in the same time and with the same result on every machine.
    std::int64_t effort = 0;
};

/// One hazard for each kind and line, in the order of the source. Works on the calling thread. A pixel that passes the
/// step budget throws InputError.
std::vector<Hazard> findHazards(const Shader& shader, const UniformValues& uniforms, const Textures& textures,
                                const HazardScope& scope);

}  // namespace kiln

// Runs small pieces of GLSL on both interpreters, for the tests of the language.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ref/shader/program.hpp"

namespace kiln::test {

inline constexpr Interpreter bothInterpreters[] = {Interpreter::scalar, Interpreter::simd};

Shader compileText(const std::string& text, const PrepareOptions& options = {});

/// A shader in `test.frag` with the output `o`. `globals` starts on line 2, and `body` follows on its last line.
std::string shaderText(std::string_view globals, std::string_view body);

/// The message of the InputError that compiling `text` and shading one point throws, or "accepted".
std::string refusalOf(const std::string& text, const PrepareOptions& options = {});

/// Expects this colour at `point` of an 8 by 8 frame, from both interpreters.
void expectColour(const Shader& shader, const FloatColour& expected, const UniformValues& uniforms = {},
                  SamplePoint point = {0.25F, 0.75F, 0.5F}, const Textures& textures = {});

/// In a snippet, `F(2.)` and `I(2)` are values that glslang cannot know.
struct Snippet {
    std::string_view name;
    std::string_view globals;
    std::string_view body;
    FloatColour expected;
};

/// Expects each snippet's colour from both interpreters, once with `F` and `I` uniform and once with them per pixel.
void expectSnippets(const std::vector<Snippet>& snippets, const Textures& textures = {});

}  // namespace kiln::test

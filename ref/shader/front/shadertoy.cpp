#include "ref/shader/front/shadertoy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ref/shader/front/outline.hpp"

namespace kiln::glsl {
namespace {

struct ShadertoyInput {
    std::string_view name;
    std::string_view declaration;
};

/// Each may use only those that come later in the list.
constexpr ShadertoyInput shadertoyInputs[] = {
    {"iChannel0", "uniform sampler2D iChannel0;"},
    {"iChannel1", "uniform sampler2D iChannel1;"},
    {"iChannel2", "uniform sampler2D iChannel2;"},
    {"iChannel3", "uniform sampler2D iChannel3;"},
    {"iChannelResolution", "vec3 iChannelResolution[4] = vec3[4](iResolution, iResolution, iResolution, iResolution);"},
    {"iChannelTime", "float iChannelTime[4] = float[4](iTime, iTime, iTime, iTime);"},
    {"iDate", "vec4 iDate = vec4(2000.0, 0.0, 1.0, iTime);"},
    {"iMouse", "vec4 iMouse = vec4(0.0);"},
    {"iSampleRate", "float iSampleRate = 44100.0;"},
    {"iTimeDelta", "float iTimeDelta = u_loopSeconds / max(u_frameCount, 1.0);"},
    {"iFrameRate", "float iFrameRate = max(u_frameCount, 1.0) / u_loopSeconds;"},
    // i / N * N may round to just under i.
    {"iFrame", "int iFrame = int(u_time * u_frameCount + 0.01);"},
    {"iGlobalTime", "float iGlobalTime = iTime;"},
    {"iTime", "float iTime = u_time * u_loopSeconds;"},
    {"iResolution", "vec3 iResolution = vec3(u_resolution, 1.0);"},
    {"u_frameCount", "uniform float u_frameCount;"},
    {"u_loopSeconds", "uniform float u_loopSeconds;"},
    {"u_resolution", "uniform vec2 u_resolution;"},
    {"u_time", "uniform float u_time;"},
};

bool isShadertoyInput(const Token& token) {
    return std::ranges::count(shadertoyInputs, token.text, &ShadertoyInput::name) > 0;
}

/// Removes the inputs from a declaration of uniforms.
void dropInputs(const Tokens& tokens, const Outline& outline, const Declaration& uniforms, Edits& edits) {
    bool keepsOne = false;
    for (const Declarator& declarator : uniforms.declarators) {
        const std::size_t name = declarator.name;
        const std::size_t after = outline.skipPostfix(name);
        if (!isShadertoyInput(tokens[name])) {
            keepsOne = true;
        } else if (keepsOne) {
            edits.erase({name - 1, after});
        } else if (outline.is(after, ",")) {
            edits.erase({name, after + 1});
        } else if (outline.is(after, ";")) {
            edits.erase(uniforms.whole);
        }
    }
}

/// Copied code often declares the inputs as uniforms; those declarations go. Anything else of such a name is the
/// user's own, and is renamed.
void freeInputNames(Tokens& tokens) {
    const std::string prefix = unusedName(tokens, "own_");
    const Outline outline(tokens);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Declaration* declaration = outline.declarationOf(i);
        if (declaration == nullptr || declaration->what == Declared::member || !isShadertoyInput(tokens[i])) continue;
        if (!outline.hasQualifier(*declaration, "uniform")) tokens[i].text.insert(0, prefix);
    }
    Edits edits(tokens);
    for (const Declaration& declaration : outline.declarations()) {
        if (outline.hasQualifier(declaration, "uniform")) dropInputs(tokens, outline, declaration, edits);
    }
    edits.apply();
}

}  // namespace

void wrapShadertoy(Tokens& tokens) {
    // The call has the line of `mainImage`, which is where a wrong signature has to be mended.
    const Token call = tokens[Outline(tokens).findFunction("mainImage")->declarators[0].name];
    const Token added{.text = {}, .file = call.file};
    freeInputNames(tokens);
    for (const ShadertoyInput& input : shadertoyInputs) {
        if (std::ranges::count(tokens, input.name, &Token::text) == 0) continue;
        const Tokens declaration = tokenizeAt(std::string(input.declaration), added);
        tokens.insert(tokens.begin(), declaration.begin(), declaration.end());
    }
    const std::string main = fmt::format(
        "out vec4 {0}; void main() {{ vec4 colour = vec4(0.0); mainImage(colour, gl_FragCoord.xy); "
        "{0} = vec4(colour.rgb, 1.0); }}",
        unusedName(tokens, "outColor"));
    std::ranges::move(tokenizeAt(main, call), std::back_inserter(tokens));
}

}  // namespace kiln::glsl

#include <algorithm>
#include <unordered_map>

#include "ref/shader/front/bounds.hpp"
#include "ref/shader/front/initialisers.hpp"
#include "ref/shader/front/interface.hpp"
#include "ref/shader/front/outline.hpp"
#include "ref/shader/front/preprocess.hpp"
#include "ref/shader/front/shadertoy.hpp"
#include "ref/shader/front/webgl1.hpp"
#include "ref/shader/source.hpp"

namespace kiln {
namespace {

Dialect recogniseDialect(const glsl::Preprocessed& source) {
    const glsl::Outline outline(source.tokens);
    if (outline.findFunction("main") == nullptr && outline.findFunction("mainImage") != nullptr) {
        return Dialect::shadertoy;
    }
    const auto output = std::ranges::find_if(
        source.tokens, [](const glsl::Token& token) { return token == "gl_FragColor" || token == "gl_FragData"; });
    if (output == source.tokens.end()) return Dialect::es300;
    if (source.declaresEs300) {
        glsl::refuse(*output,
                     "'#version 300 es' has no " + output->text + "; declare 'out vec4 outColor;' and use that");
    }
    return Dialect::webgl1;
}

/// Writes one line of text for each run of tokens with the same origin.
PreparedShader writeOut(const glsl::Preprocessed& source, Dialect dialect) {
    PreparedShader shader{
        .glsl = "#version 300 es\nprecision highp float; precision highp int; precision highp sampler2D;\n",
        .dialect = dialect,
        .files = {source.files.begin(), source.files.end()},
        .origins = {{}, {}},
    };
    std::unordered_map<const SourceFile*, int> fileIndexes;
    for (int i = 0; i < std::ssize(source.files); ++i) fileIndexes[&source.files[i]] = i;

    for (std::span<const glsl::Token> rest = source.tokens; !rest.empty();) {
        const glsl::Token& first = rest[0];
        const auto isOnLine = [&](const glsl::Token& token) {
            return token.file == first.file && token.line == first.line;
        };
        const std::size_t length = std::ranges::find_if_not(rest, isOnLine) - rest.begin();
        shader.glsl += glsl::textOf(rest.first(length)) + '\n';
        shader.origins.push_back({first.line == 0 ? 0 : fileIndexes.at(first.file), first.line});
        rest = rest.subspan(length);
    }
    return shader;
}

}  // namespace

Location PreparedShader::locate(int glslLine) const {
    const bool isKnown = glslLine >= 1 && glslLine <= std::ssize(origins);
    const Origin origin = isKnown ? origins[glslLine - 1] : Origin{};
    return {files[origin.file].name, origin.line};
}

PreparedShader prepareShader(const SourceFile& source, const PrepareOptions& options) {
    glsl::Preprocessed preprocessed = glsl::preprocess(source, options);
    glsl::Tokens& tokens = preprocessed.tokens;
    glsl::dropPrecisionsAndLayouts(tokens);
    glsl::flattenUniformBlocks(tokens);
    glsl::checkBounds(tokens);

    const Dialect dialect = recogniseDialect(preprocessed);
    if (dialect == Dialect::shadertoy || !preprocessed.declaresEs300) glsl::upgradeWebgl1(tokens);
    if (dialect == Dialect::shadertoy) glsl::wrapShadertoy(tokens);
    glsl::settleInterface(tokens, preprocessed.files.front());
    glsl::deferGlobalInitialisers(tokens);
    return writeOut(preprocessed, dialect);
}

}  // namespace kiln

#include "ref/shader/front/interface.hpp"

#include <fmt/core.h>

#include <utility>

#include "ref/shader/front/outline.hpp"
#include "ref/shader/front/vocabulary.hpp"

namespace kiln::glsl {
namespace {

bool isGlobalWith(const Outline& outline, const Declaration* declaration, std::string_view qualifier) {
    return declaration != nullptr && declaration->what == Declared::global &&
           outline.hasQualifier(*declaration, qualifier);
}

bool declaresAt(const Declaration& declaration, std::size_t index) {
    return index >= declaration.whole.begin && index < declaration.whole.end;
}

void refuseOtherSamplers(const Tokens& tokens) {
    for (const Token& token : tokens) {
        if (token.isWord() && isSamplerType(token.text) && token != "sampler2D") {
            refuse(token, fmt::format("{} is not supported; the only sampler type is sampler2D", token.text));
        }
    }
}

void checkOutput(const Tokens& tokens, const SourceFile& file) {
    const Outline outline(tokens);
    const Declaration* main = outline.findFunction("main");
    if (main == nullptr) {
        throw InputError({file.name}, "the shader has neither a 'void main()' nor a 'mainImage'");
    }
    int outputs = 0;
    for (const Declaration& declaration : outline.declarations()) {
        if (!isGlobalWith(outline, &declaration, "out")) continue;
        for (const Declarator& declarator : declaration.declarators) {
            if (++outputs > 1 || textOf(outline[declaration.type]) != "vec4" || outline.is(declarator.name + 1, "[")) {
                const Token& name = tokens[declarator.name];
                refuse(name, fmt::format("'{}': a shader has just one output, and it is a vec4", name.text));
            }
        }
    }
    if (outputs == 0) refuse(tokens[main->whole.begin], "the shader has no output; declare 'out vec4 outColor;'");
}

/// Renames every use of an input to `v_uv`, and whatever else had that name.
void renameInputs(Tokens& tokens, const Outline& outline) {
    const std::string otherUv = unusedName(tokens, "v_uvOwn");
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Declaration* declaration = outline.declarationOf(i);
        Token& token = tokens[i];
        if (!isGlobalWith(outline, declaration, "in")) {
            if (token != "v_uv" || declaration == nullptr || declaration->what == Declared::member) continue;
            if (isGlobalWith(outline, declaration, "uniform")) refuse(token, "declare v_uv as 'in vec2 v_uv;'");
            token.text = otherUv;
        } else if (!declaresAt(*declaration, i)) {
            const bool isUv = token == "v_uv" || token == "vUv" || token == "vTextureCoord";
            if (!isUv || textOf(outline[declaration->type]) != "vec2") {
                refuse(token, fmt::format("nothing sets the input '{}'; a shader gets 'vec2 v_uv' and gl_FragCoord",
                                          token.text));
            }
            token.text = "v_uv";
        }
    }
}

void settleInputs(Tokens& tokens) {
    const Outline outline(tokens);
    renameInputs(tokens, outline);
    Edits edits(tokens);
    bool isFirst = true;
    for (const Declaration& declaration : outline.declarations()) {
        if (!isGlobalWith(outline, &declaration, "in")) continue;
        const Token& last = tokens[declaration.whole.end - 1];
        const bool isWellFormed = !declaration.declarators.empty() && last == ";" &&
                                  outline.skipPostfix(declaration.declarators.back().name) + 1 == declaration.whole.end;
        if (!isWellFormed) refuse(tokens[declaration.whole.begin], "syntax error: this declaration needs a ';'");
        edits.erase(declaration.whole);
        if (std::exchange(isFirst, false)) edits.insert(declaration.whole.end, "in vec2 v_uv;");
    }
    edits.apply();
}

}  // namespace

void dropPrecisionsAndLayouts(Tokens& tokens) {
    const Outline outline(tokens);
    const auto isPrecision = [&](std::size_t i) {
        return outline.is(i, "highp") || outline.is(i, "mediump") || outline.is(i, "lowp");
    };
    Edits edits(tokens);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == "precision") {
            if (!isPrecision(i + 1) || !outline.is(i + 3, ";")) {
                refuse(tokens[i], "syntax error: a precision statement reads 'precision highp float;'");
            }
            edits.erase({i, i + 4});
        } else if (isPrecision(i)) {
            edits.erase({i, i + 1});
        } else if (tokens[i] == "layout" && outline.is(i + 1, "(")) {
            const std::size_t after = outline.skip(i + 1);
            const bool setsDefaults = outline.is(after, "uniform") && outline.is(after + 1, ";");
            if (after < tokens.size() && tokens[after].isWord()) edits.erase({i, setsDefaults ? after + 2 : after});
        }
    }
    edits.apply();
}

void flattenUniformBlocks(Tokens& tokens) {
    const Outline outline(tokens);
    Edits edits(tokens);
    for (std::size_t i = 0; i + 2 < tokens.size(); i = outline.skip(i)) {
        if (tokens[i] != "uniform" || !tokens[i + 1].isWord() || tokens[i + 1] == "struct" || tokens[i + 2] != "{") {
            continue;
        }
        const std::size_t after = outline.skip(i + 2);
        if (!outline.is(after, ";")) {
            edits.insert(i + 1, "struct");
            continue;
        }
        edits.erase({i, i + 3});
        edits.erase({after - 1, after + 1});
        for (std::size_t member = i + 3; member < after - 1; ++member) {
            const bool startsMember = member == i + 3 || tokens[member - 1] == ";";
            if (startsMember && tokens[member] != "uniform") edits.insert(member, "uniform");
        }
    }
    edits.apply();
}

void settleInterface(Tokens& tokens, const SourceFile& file) {
    refuseOtherSamplers(tokens);
    settleInputs(tokens);
    checkOutput(tokens, file);
}

}  // namespace kiln::glsl

#include "ref/shader/front/spirv.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <charconv>
#include <string_view>

#include "ref/base/parallel.hpp"

namespace kiln {
namespace {

/// Throws the first error of a log whose lines read `ERROR: 0:<line>: <reason>`.
[[noreturn]] void throwFirstError(const PreparedShader& shader, std::string_view log) {
    constexpr std::string_view marker = "ERROR: ";
    if (const std::size_t start = log.find(marker); start != std::string_view::npos) {
        log.remove_prefix(start + marker.size());
    }
    log = log.substr(0, log.find('\n'));
    int line = 0;
    if (log.starts_with("0:")) {
        std::from_chars(log.data() + 2, log.data() + log.size(), line);
        log.remove_prefix(log.find(' ') + 1);
    }
    throw InputError(shader.locate(line), std::string(log));
}

}  // namespace

std::vector<std::uint32_t> compileToSpirv(const PreparedShader& shader) {
    [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
    const DefaultFloatEnvironment environment;

    const char* text = shader.glsl.c_str();
    glslang::TShader parser(EShLangFragment);
    parser.setStrings(&text, 1);
    if (!parser.parse(GetDefaultResources(), 300, false, EShMsgDefault)) throwFirstError(shader, parser.getInfoLog());
    glslang::TProgram program;
    program.addShader(&parser);
    if (!program.link(EShMsgDefault)) throwFirstError(shader, program.getInfoLog());

    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    std::vector<std::uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), words, &options);
    return words;
}

}  // namespace kiln

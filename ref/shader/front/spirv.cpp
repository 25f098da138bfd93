#include "ref/shader/front/spirv.hpp"

#include <fmt/core.h>
#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <charconv>
#include <string_view>

#include "ref/base/limits.hpp"
#include "ref/base/parallel.hpp"
#include "ref/shader/front/deep_stack.hpp"
#include "ref/shader/front/unfold.hpp"

namespace kiln {
namespace {

/// Without glslang's padding, its empty quotes and the qualifiers of its own tree, which the user never wrote.
std::string tidiedReason(std::string reason) {
    constexpr std::pair<std::string_view, std::string_view> replacements[] = {
        {"'' : ", ""},     {"' : ", "': "}, {"' temp ", "'"}, {"' global ", "'"},
        {"' const ", "'"}, {"  ", " "},     {" temp ", " "},  {"highp ", ""},
    };
    for (const auto& [from, to] : replacements) {
        for (std::size_t at = 0; (at = reason.find(from, at)) != std::string::npos;)
            reason.replace(at, from.size(), to);
    }
    reason.erase(0, reason.find_first_not_of(' '));
    return reason.substr(0, reason.find_last_not_of(' ') + 1);
}

/// Throws the first error of a log whose lines read `ERROR: 0:<line>: <reason>`.
[[noreturn]] void throwFirstError(const PreparedShader& shader, std::string_view log) {
    constexpr std::string_view marker = "ERROR: ";
    if (const std::size_t start = log.find(marker); start != std::string_view::npos) {
        log.remove_prefix(start + marker.size());
    }
    // An error of the linker has no line, and names the function on a line of its own.
    std::string reason(log.substr(0, log.find(log.starts_with("0:") ? "\n" : "\nERROR")));
    std::ranges::replace(reason, '\n', ' ');
    int line = 0;
    if (reason.starts_with("0:")) std::from_chars(reason.data() + 2, reason.data() + reason.size(), line);
    reason.erase(0, reason.find(": ") + 2);
    throw InputError(shader.locate(line), tidiedReason(reason));
}

/// Refuses huge arrays before SPIR-V is made, which compares them element by element.
class SizeCheck : public glslang::TIntermTraverser {
public:
    explicit SizeCheck(const PreparedShader& shader) : shader_(shader) {}

    void visitSymbol(glslang::TIntermSymbol* node) override { check(*node); }

    bool visitAggregate(glslang::TVisit /*when*/, glslang::TIntermAggregate* node) override {
        check(*node);
        return true;
    }

    bool visitBinary(glslang::TVisit /*when*/, glslang::TIntermBinary* node) override {
        if (node->getOp() != glslang::EOpEqual && node->getOp() != glslang::EOpNotEqual) return true;
        compared_ += check(*node->getLeft());
        if (compared_ > limits::shaderStatements) {
            throw InputError(shader_.locate(node->getLoc().line),
                             fmt::format("the shader is past the limit of {} statements", limits::shaderStatements));
        }
        return true;
    }

private:
    /// Saturates just past the limit.
    static std::uint64_t scalarsIn(const glslang::TType& type) {
        std::uint64_t scalars = type.isMatrix() ? type.getMatrixCols() * type.getMatrixRows() : type.getVectorSize();
        if (type.isStruct()) {
            scalars = 0;
            for (const glslang::TTypeLoc& member : *type.getStruct()) scalars += scalarsIn(*member.type);
        }
        if (type.isArray()) scalars *= type.getOuterArraySize();
        return std::min<std::uint64_t>(scalars, limits::shaderScalars + 1);
    }

    std::uint64_t check(const glslang::TIntermTyped& node) const {
        const std::uint64_t scalars = scalarsIn(node.getType());
        if (scalars > limits::shaderScalars) {
            throw InputError(shader_.locate(node.getLoc().line),
                             fmt::format("this array is past the limit of {} scalars", limits::shaderScalars));
        }
        return scalars;
    }

    const PreparedShader& shader_;
    std::uint64_t compared_ = 0;
};

std::vector<std::uint32_t> runGlslang(const PreparedShader& shader, const std::string& text) {
    [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
    const DefaultFloatEnvironment environment;

    const char* const start = text.c_str();
    glslang::TShader parser(EShLangFragment);
    parser.setStrings(&start, 1);
    parser.setPreamble("#extension GL_EXT_shader_non_constant_global_initializers : enable\n");
    if (!parser.parse(GetDefaultResources(), 300, false, EShMsgDefault)) throwFirstError(shader, parser.getInfoLog());
    glslang::TProgram program;
    program.addShader(&parser);
    if (!program.link(EShMsgDefault)) throwFirstError(shader, program.getInfoLog());

    const glslang::TIntermediate& tree = *program.getIntermediate(EShLangFragment);
    SizeCheck sizeCheck(shader);
    tree.getTreeRoot()->traverse(&sizeCheck);

    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    std::vector<std::uint32_t> words;
    glslang::GlslangToSpv(tree, words, &options);
    return words;
}

}  // namespace

std::vector<std::uint32_t> compileToSpirv(const PreparedShader& shader) {
    const std::string text = glsl::withoutFloatConstantExpressions(shader);
    std::vector<std::uint32_t> words;
    runOnDeepStack([&] { words = runGlslang(shader, text); });
    return words;
}

}  // namespace kiln

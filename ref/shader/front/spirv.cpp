#include "ref/shader/front/spirv.hpp"

#include <fmt/core.h>
#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>

#include "ref/base/limits.hpp"
#include "ref/base/parallel.hpp"
#include "ref/shader/front/deep_stack.hpp"
#include "ref/shader/front/glslang_log.hpp"
#include "ref/shader/front/unfold.hpp"
#include "ref/shader/front/unset.hpp"

namespace kiln {
namespace {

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

/// Line for line the prepared text, with the changes that only the CPU needs.
std::string textForGlslang(const PreparedShader& shader) {
    const std::size_t versionEnd = shader.glsl.find('\n');
    const SourceFile rest{shader.files[0].name, shader.glsl.substr(versionEnd)};
    glsl::Tokens tokens = glsl::tokenize(rest);
    glsl::restartUnsetVariables(tokens);
    return shader.glsl.substr(0, versionEnd) + glsl::withoutFloatConstantExpressions(shader, tokens);
}

std::vector<std::uint32_t> runGlslang(const PreparedShader& shader, const std::string& text) {
    [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
    const DefaultFloatEnvironment environment;

    const char* const start = text.c_str();
    glslang::TShader parser(EShLangFragment);
    parser.setStrings(&start, 1);
    parser.setPreamble("#extension GL_EXT_shader_non_constant_global_initializers : enable\n");
    if (!parser.parse(GetDefaultResources(), 300, false, EShMsgDefault))
        throw glsl::firstErrorOf(shader, parser.getInfoLog());
    glslang::TProgram program;
    program.addShader(&parser);
    if (!program.link(EShMsgDefault)) throw glsl::firstErrorOf(shader, program.getInfoLog());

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
    const std::string text = textForGlslang(shader);
    std::vector<std::uint32_t> words;
    runOnDeepStack([&] { words = runGlslang(shader, text); });
    return words;
}

}  // namespace kiln

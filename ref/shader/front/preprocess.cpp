#include "ref/shader/front/preprocess.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ref/base/limits.hpp"
#include "ref/shader/front/condition.hpp"
#include "ref/shader/front/macros.hpp"

namespace kiln::glsl {
namespace {

/// The extensions of WebGL 1 that are part of GLSL ES 3.00.
constexpr std::string_view coreExtensions[] = {"GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod",
                                               "GL_EXT_frag_depth", "GL_EXT_draw_buffers"};

SourceFile withPlainLineEnds(const SourceFile& source) {
    std::string_view text = source.text;
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw InputError({source.name}, "this file is UTF-16; save it as UTF-8");
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    SourceFile plain{source.name, {}};
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (!text.substr(i).starts_with("\r\n")) plain.text += text[i] == '\r' ? '\n' : text[i];
    }
    return plain;
}

void refuseIfStray(const Token& token) {
    if (token.kind == TokenKind::quoted) refuse(token, "GLSL has no strings");
    if (token == "#" || token == "##") refuse(token, "'#' may only start a directive, at the start of a line");
    if (token.kind != TokenKind::stray) return;
    const auto byte = static_cast<unsigned char>(token.text[0]);
    if (byte > ' ' && byte < 0x7F) refuse(token, fmt::format("GLSL has no '{}' outside comments", token.text));
    refuse(token, fmt::format("a character that is not plain ASCII (first byte 0x{:02X}) stands outside a comment; "
                              "it may be invisible, like a no-break space",
                              byte));
}

class Preprocessor {
public:
    explicit Preprocessor(const PrepareOptions& options) : options_(options) {}

    Preprocessed run(const SourceFile& source) && {
        const Tokens tokens = tokenize(open(source));
        const std::size_t versionLength = readVersion(tokens);
        predefine(tokens);
        if (options_.prelude) include(*options_.prelude);
        process(std::span(tokens).subspan(versionLength));
        return std::move(result_);
    }

private:
    struct Conditional {
        Token opening;
        bool isLive = false;
        /// No later branch can be live.
        bool isSettled = false;
        bool sawElse = false;
    };
    using Conditionals = std::vector<Conditional>;

    static std::size_t lineLength(std::span<const Token> rest) {
        return std::ranges::find_if(rest.subspan(1), &Token::startsLine) - rest.begin();
    }

    const SourceFile& open(const SourceFile& source) {
        bytes_ += source.text.size();
        if (bytes_ > limits::shaderBytes) {
            throw InputError({source.name}, fmt::format("the shader, with its includes, is past the limit of {} MiB",
                                                        limits::shaderBytes >> 20));
        }
        opened_.insert(source.name);
        return result_.files.emplace_back(withPlainLineEnds(source));
    }

    /// The number of tokens in the `#version` line, if the file starts with one.
    std::size_t readVersion(std::span<const Token> tokens) {
        if (tokens.size() < 2 || tokens[0] != "#" || tokens[1] != "version" || tokens[1].startsLine) return 0;
        const std::size_t length = lineLength(tokens);
        const std::string version = textOf(tokens.subspan(2, length - 2));
        if (version != "300 es" && version != "100") {
            refuse(tokens[0], fmt::format("'#version {}' is not supported; write '#version 300 es'", version));
        }
        result_.declaresEs300 = version == "300 es";
        return length;
    }

    void predefine(const Tokens& tokens) {
        const auto mentions = [&](std::string_view word) { return std::ranges::count(tokens, word, &Token::text) > 0; };
        const bool isWebgl1 = !result_.declaresEs300 && (mentions("gl_FragColor") || !mentions("mainImage"));
        const Token place{.text = {}, .file = &result_.files.front()};
        const auto define = [&](std::string_view name, int value) {
            macros_.define(tokenizeAt(fmt::format("{} {}", name, value), place));
        };
        define("GL_ES", 1);
        define("GL_FRAGMENT_PRECISION_HIGH", 1);
        define("__FILE__", 0);
        define("__VERSION__", isWebgl1 ? 100 : 300);
        if (!isWebgl1) return;
        for (const std::string_view extension : coreExtensions) define(extension, 1);
    }

    void include(const SourceFile& source) {
        if (opened_.contains(source.name)) return;
        const Tokens tokens = tokenize(open(source));
        const int outerOffset = macros_.lineOffset();
        macros_.setLineOffset(0);
        ++includeDepth_;
        process(tokens);
        --includeDepth_;
        macros_.setLineOffset(outerOffset);
    }

    void process(std::span<const Token> rest) {
        const auto startsDirective = [](const Token& token) { return token.startsLine && token == "#"; };
        Conditionals conditionals;
        while (!rest.empty()) {
            const bool isLive = conditionals.empty() || conditionals.back().isLive;
            std::size_t length = std::ranges::find_if(rest, startsDirective) - rest.begin();
            if (length > 0) {
                if (isLive) emit(rest.first(length));
            } else if (length = lineLength(rest); length > 1) {
                const std::span<const Token> operands = rest.subspan(2, length - 2);
                if (!branch(rest[1], operands, conditionals) && isLive) obey(rest[1], operands);
            }
            rest = rest.subspan(length);
        }
        if (!conditionals.empty()) {
            const Token& opening = conditionals.back().opening;
            refuse(opening, fmt::format("this #{} has no #endif", opening.text));
        }
    }

    void emit(std::span<const Token> text) {
        for (Token& token : macros_.expand(text)) {
            refuseIfStray(token);
            if (result_.tokens.size() == limits::shaderTokens) {
                refuse(token, fmt::format("the shader is past the limit of {} tokens", limits::shaderTokens));
            }
            result_.tokens.push_back(std::move(token));
        }
    }

    static const std::string& nameAfter(const Token& directive, std::span<const Token> operands) {
        if (operands.empty() || !operands[0].isWord()) refuse(directive, '#' + directive.text + " needs a name");
        return operands[0].text;
    }

    bool holds(const Token& directive, std::span<const Token> operands) {
        if (directive == "else") return true;
        if (directive == "ifdef") return macros_.isDefined(nameAfter(directive, operands));
        if (directive == "ifndef") return !macros_.isDefined(nameAfter(directive, operands));
        return evaluateCondition(directive, operands, macros_) != 0;
    }

    /// False when the directive is not one of the `#if` family.
    bool branch(const Token& directive, std::span<const Token> operands, Conditionals& conditionals) {
        if (directive == "if" || directive == "ifdef" || directive == "ifndef") {
            const bool isSkipped = !conditionals.empty() && !conditionals.back().isLive;
            conditionals.push_back({.opening = directive, .isSettled = isSkipped});
        } else if (directive != "elif" && directive != "else" && directive != "endif") {
            return false;
        } else if (conditionals.empty()) {
            refuse(directive, fmt::format("this #{} has no #if", directive.text));
        }
        if (directive == "endif") {
            conditionals.pop_back();
            return true;
        }
        Conditional& conditional = conditionals.back();
        if (conditional.sawElse) refuse(directive, fmt::format("this #{} comes after an #else", directive.text));
        conditional.sawElse = directive == "else";
        conditional.isLive = !conditional.isSettled && holds(directive, operands);
        conditional.isSettled |= conditional.isLive;
        return true;
    }

    void obey(const Token& directive, std::span<const Token> operands) {
        if (directive == "define") {
            nameAfter(directive, operands);
            macros_.define(operands);
        } else if (directive == "undef") {
            macros_.undefine(nameAfter(directive, operands));
        } else if (directive == "include") {
            include(findInclude(directive, operands));
        } else if (directive == "extension") {
            checkExtension(directive, operands);
        } else if (directive == "line") {
            const std::int64_t next = evaluateCondition(directive, operands.first(operands.empty() ? 0 : 1), macros_);
            macros_.setLineOffset(static_cast<int>(next - directive.line - 1));
        } else if (directive == "error") {
            refuse(directive, "#error " + textOf(operands));
        } else if (directive == "version") {
            if (includeDepth_ == 0) refuse(directive, "#version must come before everything but comments");
        } else if (directive != "pragma") {
            refuse(directive, fmt::format("unknown directive '#{}'", directive.text));
        }
    }

    static void checkExtension(const Token& directive, std::span<const Token> operands) {
        const std::string& name = nameAfter(directive, operands);
        const bool isKnown = std::ranges::count(coreExtensions, name) > 0 || name == "GL_GOOGLE_include_directive";
        if (!isKnown && operands.back() == "require") {
            refuse(directive, fmt::format("the extension {} is not supported", name));
        }
    }

    SourceFile findInclude(const Token& directive, std::span<const Token> operands) {
        std::string spelt;
        for (const Token& token : operands) spelt += token.text;
        const bool isQuoted = operands.size() == 1 && operands[0].kind == TokenKind::quoted;
        if (!isQuoted && !(spelt.starts_with('<') && spelt.ends_with('>'))) {
            refuse(directive, "#include needs a file name in quotes");
        }
        if (++includeCount_ > limits::shaderIncludes) {
            refuse(directive, fmt::format("the shader is past the limit of {} includes", limits::shaderIncludes));
        }
        const std::string name = spelt.substr(1, spelt.size() - 2);
        std::optional<SourceFile> found = options_.findInclude ? options_.findInclude(name) : std::nullopt;
        if (!found) refuse(directive, fmt::format("cannot find the include \"{}\"", name));
        return std::move(*found);
    }

    const PrepareOptions& options_;
    Preprocessed result_;
    Macros macros_;
    std::set<std::string> opened_;
    std::size_t bytes_ = 0;
    int includeCount_ = 0;
    int includeDepth_ = 0;
};

}  // namespace

Preprocessed preprocess(const SourceFile& source, const PrepareOptions& options) {
    return Preprocessor(options).run(source);
}

}  // namespace kiln::glsl

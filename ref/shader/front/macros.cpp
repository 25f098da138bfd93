#include "ref/shader/front/macros.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "ref/base/limits.hpp"

namespace kiln::glsl {

/// The tokens still to be read, with the next one last. A macro stays switched off until all it made has been read.
class Macros::Input {
public:
    explicit Input(std::span<const Token> text) : pending_(text.rbegin(), text.rend()) {}
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;
    ~Input() { closeMacrosFrom(0); }

    bool empty() const { return pending_.empty(); }
    bool opensArguments() const { return !empty() && pending_.back() == "("; }

    Token take() {
        closeMacrosFrom(pending_.size());
        Token token = std::move(pending_.back());
        pending_.pop_back();
        return token;
    }

    void putBack(Macro& macro, Tokens made) {
        macro.isExpanding = true;
        open_.push_back({&macro, pending_.size()});
        std::move(made.rbegin(), made.rend(), std::back_inserter(pending_));
    }

private:
    struct OpenMacro {
        Macro* macro;
        std::size_t tokensBelow;
    };

    void closeMacrosFrom(std::size_t height) {
        for (; !open_.empty() && open_.back().tokensBelow >= height; open_.pop_back()) {
            open_.back().macro->isExpanding = false;
        }
    }

    Tokens pending_;
    std::vector<OpenMacro> open_;
};

bool Macros::Macro::operator==(const Macro& other) const {
    return takesArguments == other.takesArguments && parameterCount == other.parameterCount &&
           parameterAt == other.parameterAt && std::ranges::equal(body, other.body, {}, &Token::text, &Token::text);
}

void Macros::define(std::span<const Token> definition) {
    const Token& name = definition[0];
    Macro macro;
    macro.takesArguments = definition.size() > 1 && definition[1] == "(" && !definition[1].followsSpace;
    std::unordered_map<std::string, int> parameters;
    std::size_t at = 1;
    if (macro.takesArguments) {
        for (++at; at < definition.size() && definition[at].isWord();) {
            parameters.emplace(definition[at++].text, static_cast<int>(macro.parameterCount++));
            if (at < definition.size() && definition[at] == ",") ++at;
        }
        if (at == definition.size() || definition[at++] != ")") {
            refuse(name, fmt::format("the parameters of macro '{}' must be names in parentheses", name.text));
        }
    }
    for (const Token& token : definition.subspan(at)) {
        const auto parameter = parameters.find(token.text);
        macro.body.push_back(token);
        macro.parameterAt.push_back(parameter == parameters.end() ? -1 : parameter->second);
    }

    const auto [earlier, isNew] = macros_.emplace(name.text, macro);
    if (!isNew && earlier->second != macro) {
        refuse(name, fmt::format("macro '{}' is already defined as something else; #undef it first", name.text));
    }
}

bool Macros::isDefined(const std::string& name) const { return name == "__LINE__" || macros_.contains(name); }

Tokens Macros::expand(std::span<const Token> text, int depth) {
    Tokens expanded;
    expanded.reserve(text.size());
    for (Input input(text); !input.empty();) {
        Token token = input.take();
        if (token == "__LINE__") {
            token.kind = TokenKind::integer;
            token.text = std::to_string(std::int64_t{token.line} + lineOffset_);
        }
        const auto found = token.isWord() && !token.isFinal ? macros_.find(token.text) : macros_.end();
        Macro* macro = found == macros_.end() ? nullptr : &found->second;
        token.isFinal |= macro != nullptr && macro->isExpanding;
        if (macro == nullptr || token.isFinal || (macro->takesArguments && !input.opensArguments())) {
            expanded.push_back(std::move(token));
            continue;
        }
        if (depth >= limits::shaderTextNesting) {
            refuse(token, fmt::format("macros are nested past the limit of {} levels", limits::shaderTextNesting));
        }
        const auto arguments = macro->takesArguments ? readArguments(input, token, *macro) : std::vector<Tokens>{};
        input.putBack(*macro, substitute(*macro, token, arguments, depth));
    }
    return expanded;
}

std::vector<Tokens> Macros::readArguments(Input& input, const Token& name, const Macro& macro) {
    input.take();
    std::vector<Tokens> arguments(1);
    for (int depth = 0;;) {
        if (input.empty()) refuse(name, fmt::format("the arguments of macro '{}' are never closed", name.text));
        Token token = input.take();
        spend({&token, 1}, name);
        if (depth == 0 && token == ")") break;
        if (depth == 0 && token == ",") {
            arguments.emplace_back();
            continue;
        }
        depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
        arguments.back().push_back(std::move(token));
    }
    if (macro.parameterCount == 0 && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
    if (arguments.size() != macro.parameterCount) {
        refuse(name, fmt::format("macro '{}' takes {} argument(s), not {}", name.text, macro.parameterCount,
                                 arguments.size()));
    }
    return arguments;
}

Tokens Macros::substitute(const Macro& macro, const Token& name, const std::vector<Tokens>& arguments, int depth) {
    std::vector<std::optional<Tokens>> expandedArguments(arguments.size());
    const auto pastesAt = [&](std::size_t i) { return i < macro.body.size() && macro.body[i] == "##"; };
    Tokens made;
    bool hasLeftHalf = false;
    for (std::size_t i = 0; i < macro.body.size(); ++i) {
        std::span<const Token> piece(&macro.body[i], 1);
        spend(piece, name);
        if (pastesAt(i)) continue;
        const bool isRightHalf = i > 0 && pastesAt(i - 1);
        if (const int parameter = macro.parameterAt[i]; parameter >= 0) {
            std::optional<Tokens>& expanded = expandedArguments[parameter];
            const bool isPasted = isRightHalf || pastesAt(i + 1);
            if (!isPasted && !expanded) expanded = expand(arguments[parameter], depth + 1);
            piece = isPasted ? arguments[parameter] : *expanded;
            spend(piece, name);
        }
        if (!isRightHalf) hasLeftHalf = false;
        if (piece.empty()) continue;
        if (hasLeftHalf) {
            const Tokens pasted = tokenizeAt(made.back().text + piece[0].text, name);
            spend(pasted, name);
            made.pop_back();
            made.insert(made.end(), pasted.begin(), pasted.end());
            piece = piece.subspan(1);
        }
        made.insert(made.end(), piece.begin(), piece.end());
        hasLeftHalf = !made.empty();
    }
    for (Token& token : made) {
        token.file = name.file;
        token.line = name.line;
    }
    return made;
}

void Macros::spend(std::span<const Token> made, const Token& name) {
    for (const Token& token : made) spentBytes_ += token.text.size() + 1;
    if (spentBytes_ > limits::shaderMacroBytes) {
        refuse(name, fmt::format("macros expand past the limit of {} MiB", limits::shaderMacroBytes >> 20));
    }
}

}  // namespace kiln::glsl

// The preprocessor's macros, and their expansion within a budget.
#pragma once

#include <unordered_map>

#include "ref/shader/front/tokens.hpp"

namespace kiln::glsl {

class Macros {
public:
    /// Takes what follows `#define`, which starts with a name.
    void define(std::span<const Token> definition);
    void undefine(const std::string& name) { macros_.erase(name); }
    bool isDefined(const std::string& name) const;

    /// Sets what `__LINE__` adds to a token's line.
    void setLineOffset(int offset) { lineOffset_ = offset; }
    int lineOffset() const { return lineOffset_; }

    /// What a macro makes has the line of its use. All calls share one budget, and past it they throw InputError.
    Tokens expand(std::span<const Token> text) { return expand(text, 0); }

private:
    struct Macro {
        bool takesArguments = false;
        std::size_t parameterCount = 0;
        Tokens body;
        /// For each token of the body, the parameter that it names, or -1.
        std::vector<int> parameterAt;
        bool isExpanding = false;

        bool operator==(const Macro& other) const;
    };
    class Input;

    Tokens expand(std::span<const Token> text, int depth);
    std::vector<Tokens> readArguments(Input& input, const Token& name, const Macro& macro);
    Tokens substitute(const Macro& macro, const Token& name, const std::vector<Tokens>& arguments, int depth);
    void spend(std::span<const Token> made, const Token& name);

    std::unordered_map<std::string, Macro> macros_;
    std::size_t spentBytes_ = 0;
    int lineOffset_ = 0;
};

}  // namespace kiln::glsl

#include "ref/shader/front/condition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "ref/base/limits.hpp"

namespace kiln::glsl {
namespace {

using Wide = std::int64_t;

struct BinaryOperator {
    std::string_view symbol;
    int precedence;
    Wide (*apply)(Wide, Wide);
};

constexpr BinaryOperator conditionOperators[] = {
    {"||", 1, [](Wide a, Wide b) -> Wide { return a != 0 || b != 0; }},
    {"&&", 2, [](Wide a, Wide b) -> Wide { return a != 0 && b != 0; }},
    {"|", 3, [](Wide a, Wide b) { return a | b; }},
    {"^", 4, [](Wide a, Wide b) { return a ^ b; }},
    {"&", 5, [](Wide a, Wide b) { return a & b; }},
    {"==", 6, [](Wide a, Wide b) -> Wide { return a == b; }},
    {"!=", 6, [](Wide a, Wide b) -> Wide { return a != b; }},
    {"<", 7, [](Wide a, Wide b) -> Wide { return a < b; }},
    {">", 7, [](Wide a, Wide b) -> Wide { return a > b; }},
    {"<=", 7, [](Wide a, Wide b) -> Wide { return a <= b; }},
    {">=", 7, [](Wide a, Wide b) -> Wide { return a >= b; }},
    {"<<", 8, [](Wide a, Wide b) { return a << (b & 31); }},
    {">>", 8, [](Wide a, Wide b) { return a >> (b & 31); }},
    {"+", 9, [](Wide a, Wide b) { return a + b; }},
    {"-", 9, [](Wide a, Wide b) { return a - b; }},
    {"*", 10, [](Wide a, Wide b) { return a * b; }},
    {"/", 10, [](Wide a, Wide b) { return b == 0 ? 0 : a / b; }},
    {"%", 10, [](Wide a, Wide b) { return b == 0 ? 0 : a % b; }},
};

/// Replaces `defined X` and `defined(X)`, which must happen before X is expanded.
Tokens resolveDefined(const Token& directive, std::span<const Token> expression, const Macros& macros) {
    Tokens resolved;
    for (std::size_t i = 0; i < expression.size(); ++i) {
        Token& token = resolved.emplace_back(expression[i]);
        if (token != "defined") continue;
        const bool isBracketed = i + 3 < expression.size() && expression[i + 1] == "(" && expression[i + 3] == ")";
        const std::size_t name = i + (isBracketed ? 2 : 1);
        if (name >= expression.size() || !expression[name].isWord()) refuse(directive, "'defined' needs a name");
        token.kind = TokenKind::integer;
        token.text = std::to_string(macros.isDefined(expression[name].text) ? 1 : 0);
        i += isBracketed ? 3 : 1;
    }
    return resolved;
}

class ConditionParser {
public:
    ConditionParser(const Token& directive, Tokens tokens) : directive_(directive), tokens_(std::move(tokens)) {}

    std::int32_t whole() {
        const std::int32_t value = binary(1, 0);
        if (at_ < tokens_.size()) unexpected(tokens_[at_]);
        return value;
    }

private:
    [[noreturn]] void unexpected(const Token& token) const {
        refuse(directive_,
               fmt::format("unexpected '{}' in #{}, which takes an integer expression", token.text, directive_.text));
    }

    const Token& take() {
        if (at_ == tokens_.size()) refuse(directive_, fmt::format("#{} ends too early", directive_.text));
        return tokens_[at_++];
    }

    std::int32_t binary(int precedence, int depth) {
        std::int32_t value = unary(depth);
        while (at_ < tokens_.size()) {
            const auto* found = std::ranges::find(conditionOperators, tokens_[at_].text, &BinaryOperator::symbol);
            if (found == std::end(conditionOperators) || found->precedence < precedence) break;
            ++at_;
            value = static_cast<std::int32_t>(found->apply(value, binary(found->precedence + 1, depth + 1)));
        }
        return value;
    }

    std::int32_t unary(int depth) {
        if (depth >= limits::shaderTextNesting) {
            refuse(directive_, fmt::format("this is nested past the limit of {} levels", limits::shaderTextNesting));
        }
        const Token& token = take();
        if (token.isWord()) return 0;
        if (token.kind == TokenKind::integer) return number(token);
        if (token == "+") return unary(depth + 1);
        if (token == "-") return static_cast<std::int32_t>(-Wide{unary(depth + 1)});
        if (token == "~") return ~unary(depth + 1);
        if (token == "!") return unary(depth + 1) == 0 ? 1 : 0;
        if (token != "(") unexpected(token);
        const std::int32_t value = binary(1, depth + 1);
        if (const Token& closing = take(); closing != ")") unexpected(closing);
        return value;
    }

    std::int32_t number(const Token& token) const {
        std::string_view digits = token.text;
        if (digits.ends_with('u') || digits.ends_with('U')) digits.remove_suffix(1);
        int base = digits.starts_with('0') ? 8 : 10;
        if (digits.starts_with("0x") || digits.starts_with("0X")) {
            base = 16;
            digits.remove_prefix(2);
        }
        std::uint32_t value = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
        if (error != std::errc{} || end != digits.data() + digits.size()) unexpected(token);
        return static_cast<std::int32_t>(value);
    }

    const Token& directive_;
    Tokens tokens_;
    std::size_t at_ = 0;
};

}  // namespace

std::int32_t evaluateCondition(const Token& directive, std::span<const Token> expression, Macros& macros) {
    return ConditionParser(directive, macros.expand(resolveDefined(directive, expression, macros))).whole();
}

}  // namespace kiln::glsl

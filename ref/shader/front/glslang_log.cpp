#include "ref/shader/front/glslang_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "ref/shader/front/tokens.hpp"

namespace kiln::glsl {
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

/// The linker gives no line, but starts the next line of its log with the function, as `name(f1;`.
InputError functionError(const PreparedShader& shader, std::string_view log, std::string_view complaint) {
    log.remove_prefix(log.find('\n') + 1);
    const std::string name = tidiedReason(std::string(log.substr(0, log.find('('))));
    const Tokens tokens = tokenize({{}, shader.glsl});
    const auto first =
        std::ranges::adjacent_find(tokens, [&](const Token& a, const Token& b) { return a == name && b == "("; });
    return {shader.locate(first == tokens.end() ? 0 : first->line), fmt::format("'{}' {}", name, complaint)};
}

}  // namespace

InputError firstErrorOf(const PreparedShader& shader, std::string_view log) {
    // An error reads `ERROR: 0:<line>: <reason>` or `ERROR: Linking fragment stage: <reason>`.
    const auto skipPast = [&](std::string_view marker) {
        if (const std::size_t at = log.find(marker); at != std::string_view::npos)
            log.remove_prefix(at + marker.size());
    };
    skipPast("ERROR: ");
    int line = 0;
    if (log.starts_with("0:")) std::from_chars(log.data() + 2, log.data() + log.size(), line);
    skipPast(": ");
    if (log.starts_with("Recursion")) return functionError(shader, log, "calls itself, and GLSL has no recursion");
    if (log.starts_with("No function definition")) return functionError(shader, log, "is called but never defined");
    return {shader.locate(line), tidiedReason(std::string(log.substr(0, log.find('\n'))))};
}

}  // namespace kiln::glsl

// Reads a game's TypeScript or JavaScript without running it: just enough to find GLSL and the names that it goes by.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

class Script {
public:
    /// `file` is the name for messages.
    Script(std::string_view text, std::string file);

    /// The module that each imported name comes from, as the `import` writes it.
    std::map<std::string, std::string> imports() const;

    /// The keys of a registry: for each property `key: name` whose value is an imported name, that name's module.
    std::map<std::string, std::string> registeredModules() const;

    /// Gives the text that stands for `${name}`, or nothing where that is not known.
    using Substitute = std::function<std::optional<std::string>(const std::string& name)>;

    /// The value of the one template string that the module exports. Throws InputError for any other module.
    std::string exportedTemplate(const Substitute& substitute) const;

private:
    struct Token {
        enum Kind { word, quoted, templateString, mark } kind = mark;
        /// Without its quotes, and with its escapes as written.
        std::string text{};
        int line = 0;
    };

    /// Whether the token at `index`, which may be out of range, is this word or mark.
    bool is(std::size_t index, std::string_view text) const;
    std::size_t onlyTemplate() const;

    std::string file_;
    std::vector<Token> tokens_;
};

}  // namespace kiln

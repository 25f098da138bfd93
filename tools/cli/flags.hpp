// Declares a command's flags. The parser, CLI11, is slow to compile, so only flags.cpp sees it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace kiln::cli {

/// How a flag reads in `--help`.
struct FlagText {
    /// `--size`, or `-o,--output`.
    std::string names;
    /// What its value is called: `N`, `DIR`.
    std::string value;
    std::string help;
};

/// What is bound must outlive the parse. It keeps its value when the flag is not given.
class Flags {
public:
    /// Takes the text of a value, and throws InputError with a reason; the flag's name is put before that.
    using Reader = std::function<void(const std::string& text)>;

    explicit Flags(CLI::App& command) : command_(command) {}

    void argument(const std::string& name, std::string& value, const std::string& help);
    void optionalArgument(const std::string& name, std::string& value, const std::string& help);
    void arguments(const std::string& name, std::vector<std::string>& values, const std::string& help,
                   bool atLeastOne = false);
    /// The arguments `CASE...`.
    void cases(std::vector<std::string>& patterns);

    void toggle(const std::string& names, bool& value, const std::string& help);

    /// `read` is called for each time that the flag is given. values.hpp has readers for common values.
    void option(const FlagText& text, Reader read);
    void option(const FlagText& text, std::string& value);
    void option(const FlagText& text, int& value, int min, int max);
    void option(const FlagText& text, std::optional<int>& value, int min, int max);
    void option(const FlagText& text, std::optional<double>& value, double min, double max);

private:
    CLI::App& command_;
};

/// The whole command line: flags before the command, and then one command with its own.
class Parser {
public:
    Parser(const std::string& description, const std::string& version);
    Parser(const Parser&) = delete;
    Parser& operator=(const Parser&) = delete;
    ~Parser();

    Flags leadingFlags() { return Flags(*program_); }
    Flags addCommand(const std::string& name, const std::string& summary, const std::string& footer);

    /// The name of the command, or nothing once it has printed the help or the version. Throws InputError.
    std::optional<std::string> parse(int argumentCount, const char* const* arguments);

private:
    std::unique_ptr<CLI::App> program_;
    std::vector<std::string> commandNames_;
};

}  // namespace kiln::cli

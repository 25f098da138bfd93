#include "tools/cli/flags.hpp"

#include <CLI/CLI.hpp>

#include "ref/base/error.hpp"
#include "ref/base/text.hpp"
#include "tools/cli/values.hpp"

namespace kiln::cli {
namespace {

/// The long names of a command's flags.
std::vector<std::string> flagNames(const CLI::App& command) {
    std::vector<std::string> names;
    for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    }
    return names;
}

}  // namespace

void Flags::argument(const std::string& name, std::string& value, const std::string& help) {
    command_.add_option(name, value, help)->type_name("")->required();
}

void Flags::optionalArgument(const std::string& name, std::string& value, const std::string& help) {
    command_.add_option(name, value, help)->type_name("");
}

void Flags::arguments(const std::string& name, std::vector<std::string>& values, const std::string& help,
                      bool atLeastOne) {
    command_.add_option(name, values, help)->type_name("")->required(atLeastOne);
}

void Flags::cases(std::vector<std::string>& patterns) {
    arguments("CASE", patterns, "An id, a glob such as 'stamp/*', or a catalog file; none means all");
}

void Flags::toggle(const std::string& names, bool& value, const std::string& help) {
    command_.add_flag(names, value, help);
}

void Flags::option(const FlagText& text, Reader read) {
    const auto readAll = [name = text.names.substr(text.names.rfind(',') + 1),
                          read = std::move(read)](const CLI::results_t& values) {
        try {
            for (const std::string& value : values) read(value);
        } catch (const InputError& error) {
            throw InputError({.field = name}, error.what());
        }
        return true;
    };
    command_.add_option(text.names, readAll, text.help)->type_name(text.value)->take_all();
}

void Flags::option(const FlagText& text, std::string& value) {
    option(text, [&value](const std::string& given) {
        if (given.empty()) throw InputError("must not be empty");
        value = given;
    });
}

void Flags::option(const FlagText& text, int& value, int min, int max) {
    option(text, [&value, min, max](const std::string& given) { value = readInteger(given, min, max); });
}

void Flags::option(const FlagText& text, std::optional<int>& value, int min, int max) {
    option(text, [&value, min, max](const std::string& given) { value = readInteger(given, min, max); });
}

void Flags::option(const FlagText& text, std::optional<double>& value, double min, double max) {
    option(text, [&value, min, max](const std::string& given) { value = readNumber(given, {min, max}); });
}

Parser::Parser(const std::string& description, const std::string& version)
    : program_(std::make_unique<CLI::App>(description, "bitkiln")) {
    program_->set_version_flag("--version", version);
    program_->require_subcommand(0, 1);
    program_->get_formatter()->label("SUBCOMMAND", "COMMAND");
    program_->footer("`bitkiln COMMAND --help` gives a command's flags and an example.");
    // What is left over is reported by `parse`, with a suggestion.
    program_->allow_extras();
}

Parser::~Parser() = default;

Flags Parser::addCommand(const std::string& name, const std::string& summary, const std::string& footer) {
    commandNames_.push_back(name);
    return Flags(*program_->add_subcommand(name, summary)->footer(footer)->group("Commands"));
}

std::optional<std::string> Parser::parse(int argumentCount, const char* const* arguments) {
    try {
        program_->parse(argumentCount, arguments);
    } catch (const CLI::Success& request) {
        program_->exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + "; --help shows the usage");
    }
    std::vector<std::string> extras = program_->remaining(true);
    std::erase(extras, "--");
    if (program_->get_subcommands().empty()) {
        if (extras.empty()) throw InputError("a command is needed\n\n" + program_->help());
        throw InputError("there is no command \"" + extras[0] + "\"" + didYouMean(extras[0], commandNames_));
    }
    const CLI::App& command = *program_->get_subcommands().front();
    if (!extras.empty()) {
        throw InputError("`bitkiln " + command.get_name() + "` does not take \"" + extras[0] + "\"" +
                         didYouMean(extras[0], flagNames(command)));
    }
    return command.get_name();
}

}  // namespace kiln::cli

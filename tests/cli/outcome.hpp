// Matchers for a run of the program, and its JSON.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/run.hpp"

namespace kiln::test {

MATCHER_P(ExitsWith, code, "") { return arg.exitCode == code; }

MATCHER_P(IsBadInput, part, "") { return arg.exitCode == 2 && arg.err.find(part) != std::string::npos; }

/// Throws unless standard output is one JSON document and nothing else.
inline nlohmann::json runForJson(const std::filesystem::path& folder, std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    return nlohmann::json::parse(runBitkiln(folder, arguments).out);
}

}  // namespace kiln::test

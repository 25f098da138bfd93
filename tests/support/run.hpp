// Runs the real program, as a user would.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

#include "tests/support/paths.hpp"

namespace kiln::test {

struct RunResult {
    /// 128 plus the signal's number when one ended it.
    int exitCode = 0;
    std::string out;
    std::string err;
};

/// For the message of a failed assertion.
std::ostream& operator<<(std::ostream& stream, const RunResult& result);

/// Runs `command[0]` in `folder`. Each of `environment` is `NAME=value`.
RunResult runProgram(const std::filesystem::path& folder, const std::vector<std::string>& command,
                     const std::vector<std::string>& environment = {});

RunResult runBitkiln(const std::filesystem::path& folder, const std::vector<std::string>& arguments,
                     const std::vector<std::string>& environment = {});

/// A temporary folder with an empty `catalog/`.
class TemporaryProject : public TemporaryDir {
public:
    TemporaryProject() { std::filesystem::create_directory(path() / "catalog"); }

    RunResult run(const std::vector<std::string>& arguments) const { return runBitkiln(path(), arguments); }
    std::string read(const std::filesystem::path& relative) const;
};

}  // namespace kiln::test

#include "tests/support/run.hpp"

#include <sys/wait.h>

#include <cstdint>
#include <cstdlib>
#include <ostream>

#include "ref/base/files.hpp"
#include "ref/base/text.hpp"

namespace kiln::test {

std::ostream& operator<<(std::ostream& stream, const RunResult& result) {
    return stream << "exit code " << result.exitCode << "\nstdout:\n" << result.out << "stderr:\n" << result.err;
}

RunResult runProgram(const std::filesystem::path& folder, const std::vector<std::string>& command,
                     const std::vector<std::string>& environment) {
    const TemporaryDir captured;
    const std::filesystem::path out = captured.path() / "out";
    const std::filesystem::path err = captured.path() / "err";
    std::string line = "cd " + shellQuoted(folder.string()) + " && exec env";
    for (const std::string& word : environment) line += " " + shellQuoted(word);
    for (const std::string& word : command) line += " " + shellQuoted(word);
    line += " </dev/null >" + shellQuoted(out.string()) + " 2>" + shellQuoted(err.string());
    const int status = std::system(line.c_str());
    return {.exitCode = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
            .out = readFile(out, SIZE_MAX),
            .err = readFile(err, SIZE_MAX)};
}

RunResult runBitkiln(const std::filesystem::path& folder, const std::vector<std::string>& arguments,
                     const std::vector<std::string>& environment) {
    std::vector<std::string> command{bitkilnBinary().string()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return runProgram(folder, command, environment);
}

std::string TemporaryProject::read(const std::filesystem::path& relative) const {
    return readFile(path() / relative, SIZE_MAX);
}

}  // namespace kiln::test

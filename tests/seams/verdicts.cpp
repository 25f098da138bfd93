#include "tests/seams/verdicts.hpp"

#include <algorithm>
#include <fstream>

#include "golden/result.hpp"
#include "tests/support/paths.hpp"

namespace kiln::test {

std::string verdictOf(const std::vector<Finding>& findings) {
    std::string verdict;
    for (const Finding& finding : findings) {
        if (!verdict.empty()) verdict += " ";
        verdict.append(nameOf(finding.check)).append(":").append(nameOf(finding.axis.value()));
        if (!finding.layer.empty()) verdict += "@" + finding.layer;
        if (finding.severity == Severity::warning && finding.check != Check::loopCrease) verdict += "?";
    }
    return verdict.empty() ? "pass" : verdict;
}

std::string messagesOf(const std::vector<Finding>& findings) {
    std::string messages;
    for (const Finding& finding : findings) messages += finding.message + "\n";
    return messages;
}

std::vector<std::filesystem::path> seamFixtures() {
    const std::filesystem::directory_iterator folder(sourceDir() / "tests/fixtures/seams");
    std::vector<std::filesystem::path> fixtures(begin(folder), end(folder));
    std::ranges::sort(fixtures);
    return fixtures;
}

std::string expectedVerdict(const std::filesystem::path& fixture) {
    std::ifstream file(fixture);
    std::string line;
    std::getline(file, line);
    return line.substr(std::string_view("// expect: ").size());
}

}  // namespace kiln::test

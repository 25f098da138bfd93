// A project with one definition, which a test changes, runs through the real program and reads back.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "ref/image/png.hpp"
#include "tests/support/run.hpp"

namespace kiln::test {

/// A JSON merge patch, and a part of the message that it must draw.
using Refusal = std::pair<std::string, std::string>;

class SceneProject : public testing::Test, public TemporaryProject {
protected:
    /// The definition's id is `a`.
    SceneProject(std::string file, std::string_view definition)
        : file_(std::move(file)), definition_(nlohmann::json::parse(definition)) {
        change("{}");
    }

    /// Writes the first definition again, with a JSON merge patch.
    void change(std::string_view patch) const {
        nlohmann::json changed = definition_;
        changed.merge_patch(nlohmann::json::parse(patch));
        write(file_, changed.dump());
    }

    /// Expects success, and returns what the program printed.
    std::string output(const std::vector<std::string>& arguments) const {
        const RunResult result = run(arguments);
        EXPECT_EQ(result.exitCode, 0) << result;
        return result.out + result.err;
    }

    Image rendered(std::vector<std::string> flags = {}) const {
        flags.insert(flags.begin(), {"render", "a"});
        output(flags);
        return readPng(path() / "a.png");
    }

    nlohmann::json bakedTrace() const {
        output({"bake"});
        return nlohmann::json::parse(read("out/a-trace.json"));
    }

    void expectRefusal(const std::string& message) const {
        const RunResult result = run({"bake"});
        EXPECT_EQ(result.exitCode, 2) << message;
        EXPECT_THAT(result.err, testing::HasSubstr(message));
        EXPECT_FALSE(std::filesystem::exists(path() / "out"));
    }

    void expectRefusals(const std::vector<Refusal>& refusals) const {
        for (const auto& [patch, message] : refusals) {
            change(patch);
            expectRefusal(file_ + ": " + message);
        }
    }

private:
    std::string file_;
    nlohmann::json definition_;
};

}  // namespace kiln::test

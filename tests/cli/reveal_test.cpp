// Reveal files and their traces, through the real program.
#include <fstream>
#include <set>

#include "tests/cli/scene_project.hpp"

namespace kiln::test {
namespace {

class RevealProject : public SceneProject {
protected:
    RevealProject()
        : SceneProject("catalog/reveals/a.reveal.json", R"({"id": "a", "family": "test",
        "viewport": {"width": 32, "height": 18}, "fps": 30, "cards": [{"name": "One"}, {"name": "Two"}],
        "inputs": [{"time": 4, "action": "pick", "card": 1}]})") {}
};

TEST_F(RevealProject, BakesNumberedFramesAndATraceOfStatesAndEvents) {
    const nlohmann::json trace = bakedTrace();
    EXPECT_EQ(trace["states"], nlohmann::json::parse(R"([
        {"state": "announce", "firstFrame": 0, "frames": 13}, {"state": "slot_intro", "firstFrame": 13, "frames": 75},
        {"state": "slot_lock", "firstFrame": 88, "frames": 2}, {"state": "shine", "firstFrame": 90, "frames": 3},
        {"state": "showing", "firstFrame": 93, "frames": 27}, {"state": "fly_center", "firstFrame": 120, "frames": 12},
        {"state": "burst", "firstFrame": 132, "frames": 22}, {"state": "none", "firstFrame": 154, "frames": 1}])"));
    EXPECT_THAT(trace["events"], testing::IsSupersetOf(nlohmann::json::parse(R"([
        {"frame": 120, "event": "pick", "card": 1}, {"frame": 132, "event": "sound", "name": "card_burst"},
        {"frame": 154, "event": "end", "family": "test"}])")
                                                           .get<std::vector<nlohmann::json>>()));
    EXPECT_EQ(trace["frames"][140]["particles"].size(), 32U);
    EXPECT_EQ(readPng(path() / "out/a-0140.png"), rendered({"--time", "4.666"}));
    EXPECT_FALSE(std::filesystem::exists(path() / "out/a-0155.png"));
}

TEST_F(RevealProject, WithNoInputTheAutopickEndsIt) {
    change(R"({"inputs": null, "fps": 4, "constants": {"slotIntroTime": 1}})");
    // 2 frames of announce, 4 of slot_intro, 1 of slot_lock, 1 of shine, and then ten seconds.
    EXPECT_THAT(bakedTrace()["events"],
                testing::Contains(nlohmann::json::parse(R"({"frame": 48, "event": "autopick", "card": 0})")));
}

TEST_F(RevealProject, AnInputThatComesTooEarlyGetsAWarning) {
    change(R"({"inputs": [{"time": 0, "action": "resume"}, {"time": 1, "action": "pick", "card": 0}]})");
    EXPECT_THAT(output({"validate"}), testing::HasSubstr("inputs[1]: is ignored: at frame 30 the state is slot_intro"));
}

TEST_F(RevealProject, TheGoldenCoversTheTrace) {
    output({"accept"});
    change(R"({"family": "TEST"})");
    const RunResult result = run({"check"});
    EXPECT_EQ(result.exitCode, 1);
    EXPECT_THAT(result.out, testing::HasSubstr("a-trace.json differs from the golden"));
}

TEST_F(RevealProject, BadFieldsAreNamed) {
    expectRefusals({
        {R"({"inputs": [{"time": 4, "action": "pick", "card": 2}]})", "inputs[0].card: there is no card 2"},
        {R"({"inputs": [{"time": 4, "action": "reroll", "cards": [{"name": "Only"}]},
                        {"time": 8, "action": "banish", "card": 1}]})",
         "inputs[1].card: there is no card 1"},
        {R"({"inputs": [{"time": -1, "action": "pause"}]})", "inputs[0].time: is -1 s, and time cannot be negative"},
        {R"({"inputs": [{"time": 2, "action": "pause"}, {"time": 1, "action": "resume"}]})",
         "inputs[1].time: is a negative step"},
        {R"({"inputs": [{"time": 2, "action": "pause"}]})", "the reveal is still in showing at the limit"},
        {R"({"fps": -30})", "fps: must be a number"},
        {R"({"duration": 1e6})", "duration: is 1000000 s, which at 30 fps is past the limit"},
        {nlohmann::json{{"family", std::string(257, 'a')}}.dump(), "family: has 257 bytes, past the limit of 256"},
        {R"({"cards": []})", "cards: must not be empty"},
        {R"({"constants": {"burstTime": -1}})", "constants.burstTime: must be a number"},
    });
}

TEST(ShippedReveals, TogetherVisitAllElevenStatesAutopickRerollAndBanish) {
    const TemporaryDir folder;
    // Tiny frames keep it quick, and the states are the same at any size.
    ASSERT_EQ(runBitkiln(folder.path(), {"bake", "reveal/*", "--size", "8", "--layout", "sheet"}).exitCode, 0);
    std::set<std::string> states;
    std::set<std::string> events;
    for (const auto& file : std::filesystem::directory_iterator(folder.path() / "out")) {
        if (!file.path().string().ends_with("-trace.json")) continue;
        const auto trace = nlohmann::json::parse(std::ifstream(file.path()));
        for (const auto& stay : trace["states"]) states.insert(stay["state"].get<std::string>());
        for (const auto& event : trace["events"]) events.insert(event["event"].get<std::string>());
    }
    EXPECT_EQ(states.size(), 11U);
    EXPECT_THAT(events, testing::IsSupersetOf({"pick", "autopick", "reroll", "banish"}));
}

}  // namespace
}  // namespace kiln::test

// Level files and the zone command, through the real program.
#include "tests/cli/scene_project.hpp"

namespace kiln::test {
namespace {

/// Cell centres are at x = 5, 15, ... 95 and y = 5, 15, 25.
class LevelProject : public SceneProject {
protected:
    LevelProject()
        : SceneProject("catalog/levels/a.level.json", R"({"id": "a",
        "bounds": {"minX": 0, "minY": 0, "maxX": 95, "maxY": 30}, "cellSize": 10, "spokeHalfWidth": 2,
        "hubs": [{"id": "west", "x": 15, "y": 5, "r": 10}, {"id": "east", "x": 75, "y": 5, "r": 1}],
        "spokes": [{"a": 0, "b": 1}], "lit": ["east"]})") {}

    std::vector<std::string> greyRows(const std::string& file) const {
        const Image image = readPng(path() / file);
        std::vector<std::string> rows(image.height());
        for (int y = 0; y < image.height(); ++y) {
            for (const Rgba pixel : image.view().row(y)) rows[y] += std::to_string(pixel.r);
        }
        return rows;
    }
};

TEST_F(LevelProject, BakesBothGridsWithRowZeroOnTopAPreviewAndALegend) {
    output({"bake"});
    EXPECT_THAT(greyRows("out/a.png"), testing::ElementsAre("3331111300", "0300000000", "0000000000"));
    EXPECT_THAT(greyRows("out/a-lit.png"), testing::ElementsAre("3332222400", "0300000000", "0000000000"));
    EXPECT_EQ(readPng(path() / "out/a-preview.png").width(), 10);
    EXPECT_EQ(nlohmann::json::parse(read("out/a.json")), nlohmann::json::parse(R"({"format": 1, "id": "a",
        "origin": {"x": 0, "y": 0}, "cellSize": 10, "cols": 10, "rows": 3,
        "legend": {"0": "wilds", "1": "spoke_dark", "2": "spoke_lit", "3": "hub_dark", "4": "hub_lit"}})"));
}

TEST_F(LevelProject, TheCellSizeIsSixteenUnlessItIsGiven) {
    change(R"({"cellSize": null})");
    EXPECT_EQ(rendered().width(), 6);
}

TEST_F(LevelProject, ZoneClassifiesAPointOrLooksItUpInTheGrid) {
    EXPECT_EQ(output({"zone", "a", "45", "7"}), "spoke_lit\n");
    EXPECT_EQ(output({"zone", "a", "45", "7", "--lit", ""}), "spoke_dark\n");
    EXPECT_EQ(output({"zone", "catalog/levels/a.level.json", "15", "-5", "--lit", "west,east"}), "hub_lit\n");
    EXPECT_EQ(output({"zone", "zones/a", "15", "-5", "--grid"}), "wilds\n");
    EXPECT_EQ(output({"zone", "a", "45", "9", "--grid"}), "spoke_dark\n");
    EXPECT_EQ(nlohmann::json::parse(output({"zone", "a", "45", "9", "--json"})),
              nlohmann::json::parse(R"({"format": 1, "zone": "wilds"})"));
}

TEST_F(LevelProject, ALevelMayAskForTheGamesPrefilter) {
    change(R"({"spokeHalfWidth": 60, "bounds": {"maxY": 100}})");
    EXPECT_EQ(output({"zone", "a", "45", "56", "--grid"}), "spoke_lit\n");
    change(R"({"spokeHalfWidth": 60, "bounds": {"maxY": 100}, "prefilterMargin": 50})");
    EXPECT_EQ(output({"zone", "a", "45", "56", "--grid"}), "spoke_dark\n");
}

TEST_F(LevelProject, ZoneNamesABadArgument) {
    const auto refusal = [this](const std::vector<std::string>& arguments) {
        const RunResult result = run(arguments);
        EXPECT_EQ(result.exitCode, 2) << result;
        return result.err;
    };
    EXPECT_THAT(refusal({"zone", "a", "0", "0", "--lit", "eest"}), testing::HasSubstr(R"(did you mean "east")"));
    EXPECT_THAT(refusal({"zone", "a", "0", "nan"}), testing::HasSubstr("Y: "));
    EXPECT_THAT(refusal({"zone", "nowhere", "0", "0"}), testing::HasSubstr("nowhere"));
}

TEST_F(LevelProject, BadFieldsAreNamed) {
    expectRefusals({
        {R"({"spokes": [{"a": 0, "b": 2}]})", "spokes[0].b: names no hub"},
        {R"({"hubs": [{"id": "x", "x": 0, "y": 0, "r": -1}]})", "hubs[0].r: must be a number"},
        {R"({"bounds": {"maxX": -5}})", "bounds.maxX: must be above minX"},
        {R"({"bounds": {"minY": 30}})", "bounds.maxY: must be above minY"},
        {R"({"bounds": {"maxX": 1e9, "maxY": 1e9}})", "bounds: with a cellSize of 10"},
        {R"({"bounds": {"maxX": 1e6}})", "bounds: with a cellSize of 10"},
        {R"({"cellSize": 0})", "cellSize: must be a number"},
        {R"({"spokeHalfWidth": -1})", "spokeHalfWidth: must be a number"},
        {R"({"lit": ["north"]})", R"(lit[0]: no hub has the id "north")"},
    });
}

}  // namespace
}  // namespace kiln::test

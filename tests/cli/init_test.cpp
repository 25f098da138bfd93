// init, as a new user meets it.
#include "tests/cli/outcome.hpp"

namespace kiln::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(InitCli, NewProjectPassesEveryCheckUntilItsShaderStopsWrapping) {
    const TemporaryProject outer;
    const std::filesystem::path art = outer.path() / "my art";
    EXPECT_THAT(runForJson(outer.path(), {"init", "my art"}).at("files"),
                testing::IsSupersetOf({".github/workflows/bitkiln.yml", "catalog/schemas/background.schema.json",
                                       "catalog/shaders/caustics.frag", "golden/images/background/lagoon.png"}));
    EXPECT_THAT(runBitkiln(art, {"validate", "--strict"}), ExitsWith(0));
    EXPECT_THAT(runBitkiln(art, {"check", "--strict", "--require-gl"}), ExitsWith(0));

    std::string shader = outer.read("my art/catalog/shaders/caustics.frag");
    const std::string wholePeriods = "vec2(3.0, 1.0)";
    outer.write("my art/catalog/shaders/caustics.frag",
                shader.replace(shader.find(wholePeriods), wholePeriods.size(), "vec2(3.5, 1.0)"));
    const RunResult result = runBitkiln(art, {"check", "--only", "seam"});
    EXPECT_THAT(result, ExitsWith(1));
    EXPECT_THAT(result.out, AllOf(HasSubstr("light"), HasSubstr("left and right"), HasSubstr("caustics.frag")));
}

TEST(InitCli, KeepsTheFilesThatAreThereAndRefusesAProject) {
    const TemporaryProject folder;
    folder.write("README.md", "mine");
    EXPECT_THAT(folder.run({"init"}), AllOf(ExitsWith(0), testing::Field(&RunResult::err, HasSubstr("README.md"))));
    EXPECT_EQ(folder.read("README.md"), "mine");

    folder.write("catalog/shaders/caustics.frag", "edited");
    EXPECT_THAT(folder.run({"init"}), IsBadInput("is a project already"));
    EXPECT_EQ(folder.read("catalog/shaders/caustics.frag"), "edited");
    EXPECT_THAT(folder.run({"init", "--project", "README.md"}), ExitsWith(3));
}

}  // namespace
}  // namespace kiln::test

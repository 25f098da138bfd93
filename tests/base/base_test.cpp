#include <gmock/gmock.h>

#include <cfenv>

#include "ref/base/error.hpp"
#include "ref/base/files.hpp"
#include "ref/base/parallel.hpp"
#include "ref/base/text.hpp"
#include "tests/support/paths.hpp"

namespace kiln {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, AnUncommittedWriteLeavesTheOldFileAndNothingElse) {
    const test::TemporaryDir dir;
    const auto path = dir.write("a.txt", "old");
    AtomicFile(path).write("new");
    EXPECT_EQ(readFile(path, 10), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir.path()), {}), 1);
    writeFile(path, "new");
    EXPECT_EQ(readFile(path, 10), "new");
}

TEST(Files, ReadingStopsAtTheLimit) {
    const test::TemporaryDir dir;
    const auto path = dir.write("a.txt", "1234");
    EXPECT_EQ(readFile(path, 4), "1234");
    EXPECT_THAT([&] { readFile(path, 3); }, ThrowsMessage<InputError>(HasSubstr("limit of 3 bytes")));
}

TEST(Files, AFailedReadIsBadInputAndAFailedWriteIsTheEnvironments) {
    const test::TemporaryDir dir;
    EXPECT_THROW(readFile(dir.path() / "missing", 10), InputError);
    EXPECT_THROW(readFile(dir.path(), 10), InputError);
    EXPECT_THROW(writeFile(dir.write("file", "") / "below", ""), EnvironmentError);
}

TEST(Files, AnExtensionIsTheSameInEitherCase) {
    EXPECT_EQ(extensionOf("Art/Tile.v2.Png"), ".png");
    EXPECT_EQ(extensionOf("Art.d/Tile"), "");
}

TEST(Text, SuggestsOnlyNamesThatAreNear) {
    const std::vector<std::string> names{"aurora", "nebula", "nebulae"};
    EXPECT_THAT(nearestNames("nebla", names), ElementsAre("nebula", "nebulae"));
    EXPECT_EQ(didYouMean("arora", names), "; did you mean \"aurora\"?");
    EXPECT_EQ(didYouMean("zzzzzz", names), "");
}

TEST(Text, QuotesWhatAShellWouldInterpret) {
    EXPECT_EQ(shellQuoted("background/nebula"), "background/nebula");
    EXPECT_EQ(shellQuoted("it's $HOME"), R"('it'\''s $HOME')");
    EXPECT_EQ(shellQuoted(""), "''");
}

TEST(Parallel, BodiesRoundToNearestAndTheCallerKeepsItsMode) {
    std::fesetround(FE_UPWARD);
    std::vector<int> modes(100, -1);
    withThreads(3, [&] { parallelFor(100, [&](int i) { modes[i] = std::fegetround(); }); });
    const int after = std::fegetround();
    std::fesetround(FE_TONEAREST);
    EXPECT_THAT(modes, Each(FE_TONEAREST));
    EXPECT_EQ(after, FE_UPWARD);
}

}  // namespace
}  // namespace kiln

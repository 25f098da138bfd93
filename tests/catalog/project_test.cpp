#include <gmock/gmock.h>

#include "catalog/cases/selection.hpp"
#include "tests/support/run.hpp"
#include "tests/support/sample_background.hpp"

namespace kiln {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

JsonValue parsedJson(const std::string& text) { return JsonValue::parse(text, "file.json"); }

auto refusesWith(const std::string& part) { return ThrowsMessage<InputError>(HasSubstr(part)); }

TEST(JsonFields, FileAsPeopleSaveItHasTheCleanFilesHash) {
    const Hash clean = parsedJson(R"({"a": [16, 0], "b": "#aabbcc"})").hash();
    EXPECT_EQ(
        parsedJson("\xef\xbb\xbf// é\r\n{\"b\": \"#ABC\", /* x */\r\n\"a\": [16.0, -0.0], \"$schema\": 1}").hash(),
        clean);
    for (const char* other : {R"({"a": [16, 1], "b": "#aabbcc"})", R"({"a": [[16], 0], "b": "#aabbcc"})",
                              R"({"a": ["16", 0], "b": "#aabbcc"})", R"({"a": [16, 0], "c": "#aabbcc"})"}) {
        EXPECT_NE(parsedJson(other).hash(), clean) << other;
    }
}

TEST(JsonFields, SyntaxErrorGivesLineColumnAndCause) {
    EXPECT_THAT([] { parsedJson("{\r\n  \"a\": [1,]}"); },
                refusesWith("file.json:2:11: is not valid JSON: a trailing comma"));
    EXPECT_THAT([] { parsedJson("[1e999]"); }, refusesWith("number overflow"));
    EXPECT_THAT([] { parsedJson(std::string("\xff\xfe{\0}\0", 6)); }, refusesWith("UTF-16"));
}

TEST(JsonFields, EveryTruncationIsRefusedWithALine) {
    const std::string whole = test::sampleBackground("a");
    for (std::size_t length = 0; length < whole.size(); ++length) {
        EXPECT_THAT([&] { parsedJson(whole.substr(0, length)); },
                    ThrowsMessage<InputError>(testing::ContainsRegex("^file.json:[0-9]+:[0-9]+: ")));
    }
}

TEST(JsonFields, NestingIsAllowedUpToTheLimit) {
    EXPECT_TRUE(parsedJson(std::string(64, '[') + std::string(64, ']')).isArray());
    EXPECT_THAT([] { parsedJson(std::string(65, '[') + std::string(65, ']')); }, refusesWith("limit of 64"));
}

TEST(JsonFields, ErrorNamesTheFieldTheRangeAndTheValue) {
    const JsonValue count = parsedJson(R"({"a": [{}, {"n": 16.0}]})").at("a").items()[1].at("n");
    EXPECT_EQ(count.integer({1, 16}), 16);
    EXPECT_THAT(
        [&] {
            count.integer({1, 8});
        },
        refusesWith("file.json: a[1].n: must be a whole number from 1 to 8, not 16.0"));
    EXPECT_THAT([] { parsedJson("1.5").integer(); }, refusesWith("whole number"));
    EXPECT_THAT([] { parsedJson("4294967297").integer(); }, refusesWith("2147483647"));
}

TEST(JsonFields, ColoursHaveFourForms) {
    EXPECT_EQ(parseHexColour("#1aF"), (Rgba{0x11, 0xaa, 0xff, 255}));
    EXPECT_EQ(parseHexColour("#1aF8"), (Rgba{0x11, 0xaa, 0xff, 0x88}));
    EXPECT_EQ(parseHexColour("#01A2b3"), (Rgba{1, 0xa2, 0xb3, 255}));
    EXPECT_EQ(parseHexColour("#01A2b3c4"), (Rgba{1, 0xa2, 0xb3, 0xc4}));
    for (const char* bad : {"", "#", "123", "#12", "#12345", "#12g", "#-12345", "#0x1234"})
        EXPECT_FALSE(parseHexColour(bad)) << bad;
}

TEST(JsonFields, IdIsSafeAsAFileName) {
    EXPECT_EQ(parsedJson(R"("a-b_c.2")").id(), "a-b_c.2");
    for (const std::string bad : {"", ".", "..", ".a", "a.", "a/b", "a b", "a*"}) {
        EXPECT_THAT([&] { parsedJson('"' + bad + '"').id(); }, refusesWith("file name")) << bad;
    }
}

class Selecting : public testing::Test {
protected:
    Selecting() {
        folder.write("catalog/shaders/paint.frag", test::sampleShader("", "vec4(1)"));
        folder.write("catalog/backgrounds/z.background.json", test::sampleBackground("lava"));
        writeArray(test::sampleBackground("sea") + "," + test::sampleBackground("lake", "tile_solid"));
    }

    void writeArray(const std::string& entries) {
        folder.write("catalog/backgrounds/v2-catalog.json", "[" + entries + "]");
    }

    /// The ids, and then the errors.
    std::vector<std::string> select(const std::vector<std::string>& patterns) const {
        const Selection selection = selectCases(Project::open(folder.path()), patterns);
        std::vector<std::string> lines;
        for (const CasePointer& each : selection.cases) lines.push_back(each->info().id);
        for (const InputError& error : selection.errors) lines.emplace_back(error.what());
        return lines;
    }

    std::string inCatalog(const std::string& path) const { return folder.path() / "catalog" / path; }

    test::TemporaryProject folder;
};

TEST_F(Selecting, BothSourcesLoadSortedById) { EXPECT_THAT(select({}), ElementsAre("lake", "lava", "sea")); }

TEST_F(Selecting, IdsAndGlobsSelectEachCaseOnce) {
    EXPECT_THAT(select({"sea", "background/lava"}), ElementsAre("lava", "sea"));
    EXPECT_THAT(select({"la*", "lake", "*/l?va"}), ElementsAre("lake", "lava"));
}

TEST_F(Selecting, PathSelectsWhatTheFileDefinesOrIsUsedBy) {
    EXPECT_THAT(select({inCatalog("backgrounds/v2-catalog.json")}), ElementsAre("lake", "sea"));
    EXPECT_THAT(select({inCatalog("shaders/paint.frag")}), ElementsAre("lava", "sea"));
    EXPECT_THAT(select({inCatalog("backgrounds")}), ElementsAre("lake", "lava", "sea"));
}

TEST_F(Selecting, PatternThatMatchesNothingIsAnErrorWithASuggestion) {
    EXPECT_THAT([&] { select({"sea", "background/lavva"}); }, refusesWith("did you mean \"background/lava\""));
    EXPECT_THAT([&] { select({"x*"}); }, refusesWith("matches \"x*\""));
    EXPECT_THAT([&] { select({"background"}); }, refusesWith("'background/*'"));
}

TEST_F(Selecting, BadFileBlocksOnlyPatternsThatMightMeanIt) {
    folder.write("catalog/backgrounds/broken.background.json", "{");
    const auto itsError = HasSubstr("broken.background.json:1:2");
    EXPECT_THAT(select({"lava"}), ElementsAre("lava"));
    EXPECT_THAT(select({"s*"}), ElementsAre("sea", itsError));
    EXPECT_THAT(select({"broken"}), ElementsAre(itsError));
    EXPECT_THAT(select({}), ElementsAre("lake", "lava", "sea", itsError));
}

TEST_F(Selecting, BadEntryIsNamedByIndexAndId) {
    writeArray(test::sampleBackground("sea") + R"(, {"id": "half"}, 7)");
    EXPECT_THAT(select({}), ElementsAre("lava", "sea", HasSubstr("v2-catalog[1] (half) invalid: name: is required"),
                                        HasSubstr("v2-catalog[2] (?) invalid: must be an object")));
}

TEST_F(Selecting, ArrayEntryReplacesTheSingleFileWithAWarning) {
    writeArray(test::sampleBackground("lava", "tile_solid"));
    const Selection selection = selectCases(Project::open(folder.path()));
    ASSERT_EQ(selection.cases.size(), 1);
    const CaseInfo& info = selection.cases[0]->info();
    EXPECT_THAT(info.file, HasSubstr("v2-catalog.json"));
    EXPECT_THAT(info.warnings, ElementsAre(testing::Property(&Warning::text, AllOf(HasSubstr("v2-catalog[0] (lava)"),
                                                                                   HasSubstr("z.background.json")))));
}

TEST_F(Selecting, OtherEntriesAndLineEndsAreNoInputsOfACase) {
    const auto hashes = [&] {
        const Selection selection = selectCases(Project::open(folder.path()), std::vector<std::string>{"sea"});
        std::vector<Hash> all;
        for (const CaseInput& input : selection.cases.at(0)->info().inputs) all.push_back(input.hash);
        return all;
    };
    const std::vector<Hash> before = hashes();
    writeArray(test::sampleBackground("sea"));
    std::string windows = "\xef\xbb\xbf";
    for (const char letter : test::sampleShader("", "vec4(1)"))
        windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    folder.write("catalog/shaders/paint.frag", windows);
    EXPECT_EQ(hashes(), before);
    folder.write("catalog/shaders/paint.frag", test::sampleShader("", "vec4(0)"));
    EXPECT_NE(hashes(), before);
}

TEST_F(Selecting, NearestProjectIsAtOrAboveTheFolder) {
    const auto deep = folder.write("a/b/file", "").parent_path();
    EXPECT_EQ(Project::nearest(deep).value_or(Project::builtIn()).root(), std::filesystem::canonical(folder.path()));
    EXPECT_THAT([&] { Project::open(deep); }, refusesWith("bitkiln init"));
    EXPECT_THAT(Project::open(folder.path()).list("catalog/none"), IsEmpty());
}

}  // namespace
}  // namespace kiln

#include "ref/stamps/svg_path.hpp"

#include <gmock/gmock.h>

#include "ref/base/error.hpp"
#include "ref/raster/canvas.hpp"

namespace kiln {
namespace {

using testing::HasSubstr;

Image silhouetteOf(const Path& path) {
    Image image(48, 48);
    Canvas(image.view()).fill(path, {});
    return image;
}

int levelsApart(std::string_view data, const Path& expected) {
    const Image a = silhouetteOf(parseSvgPath(data));
    const Image b = silhouetteOf(expected);
    EXPECT_NE(b, Image(48, 48));
    int worst = 0;
    for (const Rgba* other = b.pixels().data(); const Rgba& pixel : a.pixels()) {
        worst = std::max(worst, std::abs(pixel.a - other++->a));
    }
    return worst;
}

std::string refusalOf(std::string_view data) {
    try {
        parseSvgPath(data);
    } catch (const InputError& error) {
        return error.reason();
    }
    return "accepted";
}

TEST(SvgPath, EverySpellingOfARectangleIsTheSame) {
    for (const char* data :
         {"M4 5 L40 5 L40 30.5 L4 30.5 Z", "M4,5 40,5 40,30.5 4,30.5", "m4 5h36v25.5h-36z",
          "\r\n\tM+4 5.H.4e2V305E-1H4Z ", "m4 5 36-0 0 25 0 .5-35.5.0-.5 0", "M4 5,L40 5 V 9, 30.5 H4"}) {
        EXPECT_EQ(levelsApart(data, Path::rect({4, 5, 36, 25.5})), 0) << data;
    }
}

TEST(SvgPath, AfterACloseThePenIsAtTheStartOfTheContour) {
    const Path expected = Path::rect({10, 10, 5, 5}).add(Path::rect({2, 2, 8, 8})).add(Path::rect({30, 10, 4, 4}));
    EXPECT_EQ(levelsApart("m10 10h5v5h-5z h-8v-8h8z m20 0h4v4h-4z", expected), 0);
}

TEST(SvgPath, SmoothCurvesReflectOnlyAControlPointOfTheirOwnKind) {
    const Path cubics = Path().moveTo({4, 24}).cubicTo({8, 4}, {20, 4}, {24, 24}).cubicTo({28, 44}, {40, 40}, {44, 24});
    EXPECT_EQ(levelsApart("M4 24C8 4 20 4 24 24S40 40 44 24", cubics), 0);
    EXPECT_EQ(levelsApart("m4 24c4-20 16-20 20 0s16 16 20 0", cubics), 0);
    const Path quads =
        Path().moveTo({4, 24}).quadTo({10, 4}, {16, 24}).quadTo({22, 44}, {28, 24}).quadTo({34, 4}, {40, 24});
    EXPECT_EQ(levelsApart("M4 24Q10 4 16 24T28 24t12 0", quads), 0);
    const Path mixed =
        Path().moveTo({4, 24}).quadTo({10, 4}, {16, 24}).cubicTo({16, 24}, {30, 44}, {36, 24}).lineTo({44, 4});
    EXPECT_EQ(levelsApart("M4 24q6-20 12 0S30 44 36 24T44 4", mixed), 0);
}

TEST(SvgPath, TheFlagsChooseAmongTheFourArcs) {
    const auto arc = [](const Vec2& centre, double startQuarters, double sweepQuarters) {
        return Path().arc(centre, 12, startQuarters * math::pi / 2, sweepQuarters * math::pi / 2);
    };
    EXPECT_LE(levelsApart("M18 18A12 12 0 0 1 30 30", arc({18, 30}, -1, 1)), 1);
    EXPECT_LE(levelsApart("M18 18A12 12 0 1 0 30 30", arc({18, 30}, -1, -3)), 1);
    EXPECT_LE(levelsApart("M18 18A12 12 0 0 0 30 30", arc({30, 18}, 2, -1)), 1);
    EXPECT_LE(levelsApart("M18 18a12 12 0 1112 12", arc({30, 18}, 2, 3)), 1);
}

TEST(SvgPath, ArcsTurnGrowToReachAndFallBackToLines) {
    const Path upright = Path::ellipse({24, 24}, {10, 20});
    EXPECT_LE(levelsApart("M24 4A20 10 90 0 1 24 44A2 -1 90 1 1 24 4", upright), 1);
    EXPECT_LE(levelsApart("M24 4A20 10 90 0 1 34 24A20 10 -90 1 1 24 4", upright), 1);
    EXPECT_EQ(levelsApart("M4 4A0 9 0 0 1 40 4A5 5 0 1 1 40 4V40H4", Path::rect({4, 4, 36, 36})), 0);
}

TEST(SvgPath, AnErrorSaysWhereAndWhatWasExpected) {
    EXPECT_EQ(refusalOf("M1 2 L3 x"), "at character 9 (\"x\"), expected a number");
    EXPECT_EQ(refusalOf("M1 2 C3 4"), "ends where it needs a number");
    EXPECT_THAT(refusalOf(""), HasSubstr("starts with M or m"));
    EXPECT_THAT(refusalOf("<path d='M0 0'/>"), HasSubstr("starts with M or m"));
    EXPECT_THAT(refusalOf("M1 2 Z 3 4"), HasSubstr("expected a command"));
    EXPECT_THAT(refusalOf("M1 2 A1 1 0 2 0 3 3"), HasSubstr("arc flag"));
    EXPECT_THAT(refusalOf("M1 2 Lnan 3"), HasSubstr("expected a number"));
    EXPECT_THAT(refusalOf("M1e999 2"), HasSubstr("a number from"));
    EXPECT_EQ(refusalOf("M1 −2"), "at character 4, expected a number");
}

TEST(SvgPath, EveryTruncationIsAPathOrAnInputError) {
    const std::string data = "M1.5e1,2 l-3 .4 H5 v6 C1 2 3 4 5 6 s1 2 3 4 Q1 2 3 4 t5 6 a7 8 9 1 0 2 3 z";
    int refused = 0;
    for (std::size_t length = 0; length <= data.size(); ++length)
        refused += refusalOf(data.substr(0, length)) != "accepted";
    EXPECT_GT(refused, 40);
    EXPECT_EQ(refusalOf(data), "accepted");
}

TEST(SvgPath, TooManyPointsAreRefused) {
    std::string data = "M0 0l";
    for (int i = 0; i < 50000; ++i) data += "1 1 ";
    EXPECT_THAT(refusalOf(data), HasSubstr("limit of 50000"));
}

}  // namespace
}  // namespace kiln

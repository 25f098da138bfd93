// Compositing, gradients, clips, sprites and blur, and the things that must not change a pixel.
#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>

#include "ref/base/parallel.hpp"
#include "ref/image/blur.hpp"
#include "ref/math/simd.hpp"
#include "tests/raster/references.hpp"
#include "tests/support/cairo_path.hpp"

namespace kiln::test {
namespace {

constexpr std::pair<Composite, cairo_operator_t> compositeModes[] = {
    {Composite::sourceOver, CAIRO_OPERATOR_OVER},
    {Composite::sourceIn, CAIRO_OPERATOR_IN},
    {Composite::destinationOver, CAIRO_OPERATOR_DEST_OVER},
    {Composite::lighter, CAIRO_OPERATOR_ADD}};

void paintSprite(cairo_t* cairo, Image sprite, double opacity = 1) {
    cairo_surface_t* surface = cairoSurfaceOf(sprite);
    cairo_set_source_surface(cairo, surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_BILINEAR);
    cairo_paint_with_alpha(cairo, opacity);
    cairo_set_source_rgb(cairo, 0, 0, 0);
    cairo_surface_destroy(surface);
}

/// Some of everything, over a square of `size` pixels.
void drawMedley(const Canvas& canvas, double size, std::uint32_t seed) {
    Random random(seed);
    const Image sprite = random.premultipliedNoise(37, 23);
    for (const auto& [mode, cairoMode] : compositeModes) {
        const Paint paint{rgb(random.below(1 << 24)), random.between(0.3, 1), mode};
        const Canvas clipped = canvas.clipped(Path::circle(random.point(0, size), size * 0.7));
        canvas.fill(random.curves(-size / 4, size * 1.25), paint);
        clipped.stroke(random.curves(0, size), {.width = 3.3}, paint);
        const AlphaGradient gradient{random.point(0, size), random.point(0, size)};
        clipped.fill(random.curves(0, size), {.colour = paint.colour, .gradient = gradient}, FillRule::evenOdd);
        const Canvas moved = clipped.translated(random.point(0, size / 2));
        moved.rotated(random.between(-1, 1)).drawSprite(sprite, {0, 0, size * 0.9, size * 0.6}, {0.8, mode});
        moved.drawSprite(sprite, {0, 0, size * 0.8, size * 0.3}, {.edge = SpriteEdge::clamp});
        moved.drawSprite(sprite, {0, 0, 20.5, 11.25});
        moved.drawSprite(sprite, {0, 0, 50, 30}, {.filter = SpriteFilter::nearest});
        canvas.drawSpriteAt(sprite, {random.below(40), random.below(40)}, {0.5, mode});
        moved.fillText("Kiln 42", {0, 20}, {.sizePx = 19}, paint);
    }
}

Image blurredMedley() {
    Image image = drawn(431, 397, [](const Canvas& canvas) { drawMedley(canvas, 420, 1); });
    gaussianBlur(image.view().part(0, 0, 431, 100), 1.3);
    gaussianBlur(image.view().part(0, 100, 431, 100), 11);
    return image;
}

TEST(Composite, EveryProductOfTwoBytesIsRoundedToNearest) {
    std::vector<std::uint8_t> coverage(256);
    for (int i = 0; i < 256; ++i) coverage[i] = static_cast<std::uint8_t>(i);
    for (int value = 0; value < 256; ++value) {
        const auto byte = static_cast<std::uint8_t>(value);
        std::vector<Rgba> row(256);
        compositeColour({byte, 0, byte, 255}, coverage.data(), Composite::sourceOver, row);
        for (int i = 0; i < 256; ++i) {
            const auto product = static_cast<std::uint8_t>(std::lround(value * i / 255.0));
            ASSERT_TRUE(row[i] == (Rgba{product, 0, product, coverage[i]})) << value << " times " << i;
        }
    }
}

TEST(Composite, TheFourModesEqualCairos) {
    Random random(1);
    const Image below = random.premultipliedNoise(39, 20);
    const Image above = random.premultipliedNoise(39, 20);
    for (const auto& modes : compositeModes) {
        Image image = below;
        Canvas(image.view()).drawSpriteAt(above, Vec2(0, 0), {.composite = modes.first});
        EXPECT_EQ(image, drawnByCairo(39, 20, [&](cairo_t* cairo) {
                      paintSprite(cairo, below);
                      cairo_set_operator(cairo, modes.second);
                      paintSprite(cairo, above);
                  }));
    }
}

TEST(Composite, SourceInChangesOnlyWhatTheShapeCovers) {
    Image image(3, 1, {0, 0, 200, 200});
    Canvas(image.view()).fillRect({0, 0, 1.5, 1}, {.colour = rgb(0xff0000), .composite = Composite::sourceIn});
    EXPECT_EQ(image.at(0, 0), (Rgba{200, 0, 0, 200}));
    EXPECT_EQ(image.at(1, 0), (Rgba{100, 0, 100, 200}));
    EXPECT_EQ(image.at(2, 0), (Rgba{0, 0, 200, 200}));
}

TEST(Canvas, OpacitiesMultiply) {
    const Image image = drawn(1, 1, [](const Canvas& canvas) {
        canvas.faded(0.5).faded(0.8).fillRect({0, 0, 1, 1}, {.colour = {255, 0, 0, 200}, .opacity = 0.5});
    });
    EXPECT_EQ(image.at(0, 0), (Rgba{40, 0, 0, 40}));
}

TEST(Canvas, TheLastTransformAppliesFirst) {
    const Image image = drawn(16, 16, [](const Canvas& canvas) {
        canvas.translated({10, 2}).rotated(math::pi / 2).scaled(3, 2).fillRect({0, 0, 4, 1}, {});
    });
    EXPECT_EQ(image, filled(16, Path::rect({8, 2, 2, 12})));
}

TEST(Canvas, AGradientRunsBetweenItsEndsAndHoldsBeyondThem) {
    const Image image = drawn(2, 20, [](const Canvas& canvas) {
        canvas.scaled(2).fillRect({0, 0, 1, 10}, {.gradient = AlphaGradient{{0, 2}, {0, 7}, 1, 0.2}});
    });
    for (int y = 0; y < 20; ++y) {
        EXPECT_NEAR(image.at(1, y).a, 255 * (1 - 0.8 * std::clamp((y + 0.5 - 4) / 10, 0.0, 1.0)), 0.51) << y;
    }
}

TEST(Canvas, ClipsMultiplyCoverageAndNest) {
    const Path disc = Path::circle({8, 8}, 6.3);
    const Image white(16, 16, rgb(0));
    EXPECT_EQ(drawn(16, 16, [&](const Canvas& canvas) { canvas.clipped(disc).drawSpriteAt(white, Vec2(0, 0)); }),
              filled(16, disc));
    const Image nested = drawn(16, 16, [&](const Canvas& canvas) {
        canvas.clipped(Path::rect({2.5, 0, 20, 20})).clipped(Path::rect({0, 3.5, 9, 9})).fillRect({0, 0, 16, 16}, {});
    });
    EXPECT_EQ(nested, filled(16, Path::rect({2.5, 3.5, 6.5, 9})));
    EXPECT_EQ(drawn(16, 16, [&](const Canvas& canvas) { canvas.clipped(Path()).fill(disc, {}); }), Image(16, 16));
}

TEST(Canvas, AWindowOrAClipShowsExactlyWhatTheWholePictureHas) {
    Random random(2);
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        const Image whole = drawn(96, 96, [&](const Canvas& canvas) { drawMedley(canvas, 96, seed); });
        const int left = random.below(60);
        const int top = random.below(60);
        Image window(1 + random.below(36), 1 + random.below(36));
        drawMedley(Canvas(window.view(), left, top), 96, seed);
        ASSERT_EQ(window, Image(whole.view().part(left, top, window.width(), window.height()))) << seed;

        const PixelBox box{left, top, left + window.width(), top + window.height()};
        Image expected(96, 96);
        copyPixels(window, expected.view().part(left, top, window.width(), window.height()));
        ASSERT_EQ(drawn(96, 96, [&](const Canvas& canvas) { drawMedley(canvas.clipped(box), 96, seed); }), expected);
    }
}

TEST(Canvas, MovingByWholePixelsMovesTheResult) {
    const Image still = drawn(96, 96, [](const Canvas& canvas) { drawMedley(canvas, 96, 3); });
    for (const int shift : {1, -77, 4096, -1000003}) {
        Image moved(96, 96);
        drawMedley(Canvas(moved.view(), shift, -shift).translated({shift, -shift}), 96, 3);
        EXPECT_EQ(moved, still) << shift;
    }
}

TEST(Canvas, EveryVectorTargetAndThreadCountGivesTheSamePixels) {
    const Image expected = blurredMedley();
    for (const std::string& target : simdTargets()) {
        selectSimdTarget(target);
        EXPECT_EQ(blurredMedley(), expected) << target;
    }
    selectSimdTarget(simdTargets().front());
    for (const int threads : {1, 2, 7}) withThreads(threads, [&] { EXPECT_EQ(blurredMedley(), expected) << threads; });
}

TEST(Canvas, TheCallersRoundingModeChangesNothing) {
    const Path path = Random(3).curves(0, 64);
    const Image expected = filled(64, path);
    std::fesetround(FE_UPWARD);
    const Image image = filled(64, path);
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(image, expected);
}

TEST(Sprite, HalfAPixelOverIsTheMeanOfNeighboursAndFadesAtItsEdges) {
    Image sprite(2, 1, {0, 0, 0, 100});
    sprite.at(1, 0) = {200, 0, 0, 200};
    const Image image = drawn(4, 1, [&](const Canvas& canvas) { canvas.drawSpriteAt(sprite, Vec2(0.5, 0)); });
    EXPECT_EQ(image.at(0, 0), (Rgba{0, 0, 0, 50}));
    EXPECT_EQ(image.at(1, 0), (Rgba{100, 0, 0, 150}));
    EXPECT_EQ(image.at(2, 0), (Rgba{100, 0, 0, 100}));
    EXPECT_EQ(image.at(3, 0), Rgba{});
}

TEST(Sprite, AgreesWithCairoWhenScaledMirroredAndTurned) {
    Random random(4);
    // Cairo cuts off the fringe of a turned sprite, so this one has none.
    Image sprite(42, 19);
    copyPixels(random.premultipliedNoise(40, 17), sprite.view().part(1, 1, 40, 17));
    for (int round = 0; round < 40; ++round) {
        const Vec2 at = random.point(8, 56);
        const Vec2 scale = random.point(0.3, 3).cwiseProduct(Vec2(round % 3 == 0 ? -1 : 1, 1));
        const double angle = round % 2 == 0 ? 0 : random.between(0, 7);
        const Image expected = drawnByCairo(96, 64, [&](cairo_t* cairo) {
            cairo_translate(cairo, at.x(), at.y());
            cairo_rotate(cairo, angle);
            cairo_scale(cairo, scale.x(), scale.y());
            paintSprite(cairo, sprite, 0.8);
        });
        const Image image = drawn(96, 64, [&](const Canvas& canvas) {
            canvas.translated(at).rotated(angle).scaled(scale.x(), scale.y()).drawSpriteAt(sprite, Vec2(0, 0), {0.8});
        });
        ASSERT_LE(difference(image, expected).worst, 4) << round;
    }
}

TEST(Sprite, LevelLinesAreSampledAsSlantedOnesAre) {
    Random random(8);
    constexpr int one = 1 << 20;
    for (int round = 0; round < 600; ++round) {
        const Image sprite = random.premultipliedNoise(round % 50 == 0 ? 700 : 1 + random.below(40), 3);
        // From half a texel outside one side to half a texel outside the other, in either direction.
        const int length = (sprite.width() + 1) * one - 1;
        const int step = round % 7 == 0 ? 2 * one : one / 4 + random.below(2 * one);
        const bool mirrored = round % 2 == 0;
        SampleLine line{.u = static_cast<std::uint32_t>(one / 2 + (mirrored ? length : 0)),
                        .v = static_cast<std::uint32_t>(one / 2 + random.below(17) * one / 4),
                        .stepU = static_cast<std::uint32_t>(mirrored ? -step : step),
                        .fractionBits = 20};
        const SpriteEdge edge = round % 3 == 0 ? SpriteEdge::clamp : SpriteEdge::transparent;
        std::vector<Rgba> level(round % 11 == 0 ? 1 : length / step + 1);
        sampleLine(sprite, line, SpriteFilter::bilinear, edge, level);
        // So slight a slant changes no weight.
        line.v -= 2040;
        line.stepV = 1;
        std::vector<Rgba> slanted(level.size());
        sampleLine(sprite, line, SpriteFilter::bilinear, edge, slanted);
        ASSERT_TRUE(level == slanted) << round;
    }
}

TEST(Sprite, NearestRepeatsTexels) {
    const Image sprite = Random(5).premultipliedNoise(7, 5);
    const Image image = drawn(21, 10, [&](const Canvas& canvas) {
        canvas.drawSprite(sprite, {0, 0, 21, 10}, {.filter = SpriteFilter::nearest});
    });
    for (int i = 0; i < 210; ++i) ASSERT_EQ(image.at(i % 21, i / 21), sprite.at(i % 21 / 3, i / 21 / 2));
}

TEST(Sprite, ClampedTilesMeetWithNoGapOrOverlap) {
    const Image tile(16, 16, {0, 0, 0, 100});
    for (const double zoom : {0.37, 1.0, 1.03125, 1.5, 3.3}) {
        const Image image = drawn(64, 64, [&](const Canvas& canvas) {
            const Canvas world = canvas.translated({-0.5, -0.25}).scaled(zoom);
            for (int i = 0; i < 144; ++i) {
                const int row = i / 12;
                world.drawSpriteAt(tile, Vec2(i % 12 * 16, row * 16), {.edge = SpriteEdge::clamp});
            }
        });
        EXPECT_EQ(image, Image(64, 64, {0, 0, 0, 100})) << zoom;
    }
}

TEST(Sprite, AFlatOrUnboundedPlacementDrawsNothing) {
    const Image sprite(4, 4, rgb(0));
    for (const Rect& place : {Rect{2, 2, 0, 5}, Rect{2, 2, 1e-30, 5}, Rect{1e300, 0, 4, 4}, Rect{0, NAN, 4, 4}}) {
        EXPECT_EQ(drawn(8, 8, [&](const Canvas& canvas) { canvas.drawSprite(sprite, place); }), Image(8, 8));
    }
}

TEST(Blur, ABlockIsWithinOneLevelOfTheTrueGaussian) {
    for (const double sigma : {1.0, 2.0, 2.99, 3.0, 4.5, 7.3, 20.0, 64.0, 256.0}) {
        Image image(150, 90);
        Canvas(image.view()).fillRect({20, 0, 100, 60}, {rgb(0xffffff)});
        gaussianBlur(image.view(), sigma);
        const auto profile = [&](int size, int from, int to) {
            std::vector<double> shares(size);
            for (int i = 0; i < size * (to - from); ++i) {
                const int distance = i % size - (from + i / size);
                shares[i % size] +=
                    std::exp(-distance * distance / (2 * sigma * sigma)) / (sigma * std::sqrt(math::tau));
            }
            return shares;
        };
        std::vector<double> shares;
        const std::vector<double> across = profile(150, 20, 120);
        for (const double down : profile(90, 0, 60)) {
            for (const double share : across) shares.push_back(share * down);
        }
        EXPECT_LT(difference(image, shares).worst, 1) << sigma;
    }
}

TEST(Blur, KeepsFlatColourAndKeepsColourWithinAlpha) {
    Image flat(80, 80, {1, 77, 254, 255});
    gaussianBlur(flat.view(), 6.5);
    EXPECT_EQ(flat.at(40, 40), (Rgba{1, 77, 254, 255}));
    Image noise = Random(6).premultipliedNoise(33, 47);
    const Image before = noise;
    gaussianBlur(noise.view(), 0);
    EXPECT_EQ(noise, before);
    gaussianBlur(noise.view(), 0.5);
    EXPECT_NE(noise, before);
    for (const Rgba& pixel : noise.pixels()) ASSERT_LE(std::max({pixel.r, pixel.g, pixel.b}), pixel.a);
}

TEST(Blur, MoreTransparentMarginChangesNothing) {
    Image tight = Random(7).premultipliedNoise(30, 21);
    Image roomy(71, 60);
    copyPixels(tight, roomy.view().part(23, 9, 30, 21));
    gaussianBlur(tight.view(), 8);
    gaussianBlur(roomy.view(), 8);
    EXPECT_EQ(Image(roomy.view().part(23, 9, 30, 21)), tight);
}

TEST(Blur, TheNumberOfTapsIsBounded) {
    for (int tenths = 0; tenths <= 2560; ++tenths) ASSERT_LE(blurKernel(tenths / 10.0).weights.size(), 11U) << tenths;
}

}  // namespace
}  // namespace kiln::test

#include "ref/background/compositor.hpp"

#include <gmock/gmock.h>

#include <random>

#include "ref/background/blend.hpp"
#include "ref/background/probes.hpp"
#include "ref/bake/bands.hpp"
#include "ref/base/parallel.hpp"
#include "ref/image/alpha.hpp"
#include "ref/math/simd.hpp"
#include "tests/support/sample_background.hpp"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

Layer layerOf(const std::string& colour, Blend blend = Blend::alpha) {
    const std::string glsl = test::sampleShader("uniform float u_time; uniform sampler2D u_prev;", colour);
    return {.id = colour, .shader = Shader(prepareShader({"layer.frag", glsl})), .blend = blend};
}

Image frameOf(const Background& background, double time = 0) {
    return openBackground(background, {4, 4, {time}})->frame(0);
}

/// One whole layer after another for one frame, on the oracle, with nothing shared or skipped.
Image plainComposite(const Background& background, const FrameSet& frames, double time) {
    Image composite(frames.width, frames.height);
    for (const Layer& layer : background.layers) {
        const Program program(layer.shader, {}, frames.width, frames.height, Interpreter::scalar);
        blendPixels(shadeFrame(program, layer.timeAt(time), {{"u_prev", composite}}), mixOf(layer), composite.view());
    }
    unpremultiply(composite.view());
    return composite;
}

/// Through bands where the renderer draws them, as a bake does.
std::vector<Image> bakedFrames(const Background& background, const FrameSet& frames, Interpreter interpreter) {
    std::vector<Image> images(frames.times.size(), Image(frames.width, frames.height));
    forEachBand({.width = frames.width, .height = frames.height}, *openBackground(background, frames, interpreter), 0,
                static_cast<int>(images.size()), [&](int first, int top, std::span<const ImageView> bands) {
                    for (const ImageView& band : bands) {
                        copyPixels(band, images[first++].view().part(0, top, band.width, band.height));
                    }
                });
    return images;
}

/// Still and moving layers, and layers that sample those below, in any order.
Background randomStack(std::mt19937& random) {
    static const std::vector<Layer> choices{
        layerOf("vec4(v_uv, 0.5, 1)"),
        layerOf("vec4(0.7, v_uv.yx, 1) * v_uv.x"),
        layerOf("vec4(fract(v_uv + u_time), 0.2, 1) * step(0.4, v_uv.y)"),
        layerOf("vec4(0.3, 0.1, 0.2, 0.5) * fract(u_time + v_uv.x)"),
        layerOf("texture(u_prev, v_uv + 0.4).gbra"),
        layerOf("0.5 * texture(u_prev, v_uv - u_time)"),
    };
    Background background;
    for (unsigned count = 1 + random() % 4; count > 0; --count) {
        Layer& layer = background.layers.emplace_back(choices[random() % choices.size()]);
        layer.blend = static_cast<Blend>(random() % 5);
        layer.opacity = random() % 2 == 0 ? 1 : 0.6F;
        layer.premultiplied = random() % 4 != 0;
        layer.frequency = static_cast<double>(random() % 3);
        layer.phase = 0.125 * static_cast<double>(random() % 2);
    }
    return background;
}

TEST(Compositing, EachBlendGivesItsFormulaOverAnOpaqueLayer) {
    const auto over = [](Blend blend) {
        return frameOf({{layerOf("vec4(0.8, 0.4, 0, 1)"), layerOf("vec4(0.4, 0.2, 0.2, 0.4)", blend)}}).at(0, 0);
    };
    EXPECT_EQ(over(Blend::alpha), (Rgba{224, 112, 51, 255}));
    EXPECT_EQ(over(Blend::additive), (Rgba{255, 153, 51, 255}));
    EXPECT_EQ(over(Blend::multiply), (Rgba{204, 82, 0, 255}));
    EXPECT_EQ(over(Blend::screen), (Rgba{224, 133, 51, 255}));
    // Premultiplied it is 122, 61, 0 and 153.
    EXPECT_EQ(over(Blend::erase), (Rgba{203, 102, 0, 153}));
}

TEST(Compositing, StartsTransparent) {
    EXPECT_EQ(frameOf({}), Image(4, 4));
    EXPECT_EQ(frameOf({{layerOf("vec4(1)", Blend::erase)}}), Image(4, 4));
    EXPECT_EQ(frameOf({{layerOf("vec4(texture(u_prev, v_uv).aaa, 1)")}}), Image(4, 4, {0, 0, 0, 255}));
}

TEST(Compositing, StraightLayerIsMultipliedByItsAlphaAndFramesAreStraight) {
    Layer layer = layerOf("vec4(1, 0.2, 0, 0.8)");
    layer.premultiplied = false;
    layer.opacity = 0.25;
    // Premultiplied it is 51, 10, 0 and 51.
    EXPECT_EQ(frameOf({{layer}}).at(0, 0), (Rgba{255, 50, 0, 51}));
}

TEST(Compositing, LayersBelowAreSampledWithRepeatAndTheTopRowIsVOfOne) {
    const Image frame =
        frameOf({{layerOf("vec4(floor(v_uv * 4.) / 5., 0, 1)"), layerOf("texture(u_prev, v_uv + vec2(0.25, -0.25))")}});
    EXPECT_EQ(frame.at(0, 0), (Rgba{51, 102, 0, 255}));
    EXPECT_EQ(frame.at(3, 3), (Rgba{0, 153, 0, 255}));
}

TEST(Compositing, LoopIsClosedAndALayerHasItsOwnTime) {
    EXPECT_THAT(loopTimes(4), ElementsAre(0, 0.25, 0.5, 0.75));
    Layer layer = layerOf("vec4(u_time, 0, 0, 1)");
    layer.frequency = -2;
    layer.phase = 0.9;
    EXPECT_EQ(frameOf({{layer}}, 0.25).at(0, 0).r, 102);
}

TEST(Compositing, BandsAndFramesInAnyOrderEqualThePlainComposite) {
    std::mt19937 random(1);
    for (int round = 0; round < 40; ++round) {
        const Background background = randomStack(random);
        // Several blocks across or down, with a part of one left over.
        const FrameSet frames = round % 2 == 0 ? FrameSet{531, 2, loopTimes(3)} : FrameSet{9, 67, loopTimes(3)};
        const std::vector<Image> baked = bakedFrames(background, frames, Interpreter::simd);
        const std::unique_ptr<Renderer> renderer = openBackground(background, frames);
        for (const int index : {2, 0, 1, 2}) {
            const Image expected = plainComposite(background, frames, frames.times[index]);
            EXPECT_TRUE(baked[index] == expected) << "round " << round << ", baked frame " << index;
            EXPECT_TRUE(renderer->frame(index) == expected) << "round " << round << ", frame " << index;
        }
    }
}

TEST(Compositing, SameBytesOnEveryTargetThreadCountAndInterpreter) {
    std::mt19937 random(2);
    const FrameSet frames{37, 70, loopTimes(3)};
    for (int round = 0; round < 8; ++round) {
        const Background background = randomStack(random);
        const std::vector<Image> expected = bakedFrames(background, frames, Interpreter::scalar);
        for (const std::string& target : simdTargets()) {
            selectSimdTarget(target);
            for (const int threads : {1, 2, 7}) {
                withThreads(threads, [&] {
                    EXPECT_TRUE(bakedFrames(background, frames, Interpreter::simd) == expected)
                        << "round " << round << " on " << target << " with " << threads;
                });
            }
        }
    }
    selectSimdTarget(simdTargets().front());
}

FloatColour probed(const Probe& probe, SamplePoint point) {
    FloatColour colour{};
    probe.evaluate({&point, 1}, {&colour, 1});
    return colour;
}

auto isColour(float r, float g, float b, float a) {
    constexpr float close = 1e-6F;
    return ElementsAre(FloatNear(r, close), FloatNear(g, close), FloatNear(b, close), FloatNear(a, close));
}

TEST(BackgroundProbes, GiveTheUnroundedCompositeAndThenEachLayerAlone) {
    Layer hole = layerOf("vec4(0, 0, 0, u_time)", Blend::erase);
    hole.frequency = 2;
    const std::vector<Probe> probes = backgroundProbes({{layerOf("vec4(v_uv, 2, 1)"), hole}}, {8, 8, {0}});
    ASSERT_EQ(probes.size(), 3);
    const SamplePoint point{0.001F, 0.5F, 0.125F};
    EXPECT_THAT(probed(probes[0], point), isColour(0.00075F, 0.375F, 0.75F, 0.75F));
    EXPECT_THAT(probed(probes[1], point), isColour(0.001F, 0.5F, 1, 1));
    EXPECT_THAT(probed(probes[2], point), isColour(0, 0, 0, 0.25F));
    EXPECT_EQ(probes[2].layer, hole.id);
    EXPECT_THAT((std::vector{probes[0].animated, probes[1].animated, probes[2].animated}),
                ElementsAre(true, false, true));
}

TEST(BackgroundProbes, LayerThatSamplesThoseBelowSeesTheRealFrameAtThePointsTime) {
    const Background background{{layerOf("vec4(u_time, 0, 0, 1)"), layerOf("texture(u_prev, v_uv).grba")}};
    const Probe composite = backgroundProbes(background, {8, 8, {0}}).front();
    EXPECT_THAT(probed(composite, {0.5F, 0.5F, 0.201F}), isColour(0, 0.2F, 0, 1));
    EXPECT_THAT(probed(composite, {0.5F, 0.5F, 0.6F}), isColour(0, 0.6F, 0, 1));
}

}  // namespace
}  // namespace kiln

// The public way to shade a frame.
#include "ref/shader/shade_file.hpp"

#include <gmock/gmock.h>

#include "ref/base/error.hpp"
#include "tests/support/paths.hpp"

namespace kiln::test {
namespace {

class ShadeFile : public testing::Test {
protected:
    ShadeFile() { folder.write("shaders/lib/half.glsl", "float halved(float x) { return x / 2.0; }"); }

    TemporaryDir folder;
    const std::filesystem::path file = folder.write("shaders/a.frag", R"(#version 300 es
        precision highp float;
        #include "lib/half.glsl"
        uniform float u_time;
        uniform vec2 u_resolution, u_pair;
        uniform sampler2D u_picture;
        out vec4 colour;
        void main() {
            colour = vec4(halved(u_time), u_resolution.y / 255.0, u_pair.y, texture(u_picture, vec2(0.5)).r);
        })");
};

TEST_F(ShadeFile, TakesItsIncludesTimeSizeUniformsAndTextures) {
    const Image picture(1, 1, {77, 0, 0, 255});
    EXPECT_EQ(shadeFile(file, {3, 5, 0.4F, {{"u_pair", {0, 0.6}}}, {{"u_picture", picture}}}),
              Image(3, 5, {51, 5, 153, 77}));
}

TEST_F(ShadeFile, RefusesAValueThatWouldBeIgnored) {
    const Image picture(1, 1);
    const std::pair<ShadeOptions, std::string> cases[] = {
        {{.uniforms = {{"u_piar", {1, 2}}}}, "did you mean \"u_pair\""},
        {{.uniforms = {{"u_pair", {1}}}}, "takes 2 scalars, not 1"},
        {{.uniforms = {{"u_time", {1}}}}, "ShadeOptions::time"},
        {{.uniforms = {{"u_picture", {1}}}}, "takes a texture"},
        {{.textures = {{"u_pair", picture}}}, "is not a sampler"},
    };
    for (const auto& each : cases) {
        EXPECT_THAT([&] { shadeFile(file, each.first); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(each.second)));
    }
}

}  // namespace
}  // namespace kiln::test

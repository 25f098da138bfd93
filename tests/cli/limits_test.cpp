// Input past each limit gets exit 2 and the limit's figure, from a program that is given little memory and time.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <zlib.h>

#include "ref/image/png.hpp"
#include "tests/support/run.hpp"
#include "tests/support/sample_background.hpp"

namespace kiln::test {
namespace {

/// `count` copies of `pattern`, in which `{0}` counts from 1 and `{1}` from 0.
std::string numberedCopies(int count, std::string_view pattern) {
    std::string text;
    for (int index = 0; index < count; ++index) text += fmt::format(fmt::runtime(pattern), index + 1, index);
    return text;
}

std::string listOf(int count, std::string_view pattern) {
    return "[" + numberedCopies(count, "," + std::string(pattern)).substr(1) + "]";
}

class PastALimit : public testing::Test, public TemporaryProject {
protected:
    void expectRefusal(const std::vector<std::string>& arguments, const std::string& figure) const {
#ifdef BITKILN_SANITIZER
        // A sanitizer reserves terabytes, and is many times slower.
        std::vector<std::string> command{bitkilnBinary(), "--threads", "2"};
#else
        std::vector<std::string> command{"prlimit", "--as=2000000000", "--cpu=10", bitkilnBinary(), "--threads", "2"};
#endif
        command.insert(command.end(), arguments.begin(), arguments.end());
        const RunResult result = runProgram(path(), command);
        EXPECT_EQ(result.exitCode, 2) << figure << "\n" << result;
        EXPECT_THAT(result.err, testing::HasSubstr(figure));
        EXPECT_FALSE(exists(path() / "out") && !is_empty(path() / "out")) << figure;
    }

    void expectShaderRefused(const std::string& globals, const std::string& colour, const std::string& figure) const {
        write("a.frag", sampleShader(globals, colour));
        expectRefusal({"render", "a.frag", "--size", "2048x2048", "-o", "out/a.png"}, figure);
    }

    void expectFileRefused(const std::string& file, const std::string& text, const std::string& figure) const {
        const std::filesystem::path written = write("catalog/" + file, text);
        expectRefusal({"bake"}, figure);
        remove(written);
    }

    /// It takes no room on the disk.
    void writeHuge(const std::string& file) const { resize_file(write(file, ""), std::uintmax_t{5} << 30); }
};

TEST_F(PastALimit, ShaderText) {
    expectShaderRefused("", "v_uv.xyxy" + numberedCopies(100000, "+1."), "8192");
    expectShaderRefused("#define A0 x\n" + numberedCopies(60, "#define A{0} A{1} A{1}\n"), "A60", "macros expand past");
    expectShaderRefused("", std::string(100000, '(') + "vec4(0)" + std::string(100000, ')'), "512");
    expectShaderRefused(std::string(600000, ';'), "vec4(0)", "524288");
    write("empty.glsl", "");
    expectShaderRefused(numberedCopies(300, "#include \"empty.glsl\"\n"), "vec4(0)", "256");
    writeHuge("huge.frag");
    expectRefusal({"render", "huge.frag"}, "1048576");
}

TEST_F(PastALimit, ShaderSize) {
    expectShaderRefused("vec4 a[1000000000];", "a[int(v_uv.x)]", "32768");
    expectShaderRefused("struct S0 { vec4 a; };" + numberedCopies(40, "struct S{0} {{ S{1} a, b; }};"), "vec4(0)",
                        "512");
    expectShaderRefused(numberedCopies(5000, "void f{0}() {{}}"), "vec4(0)", "4096");
    expectShaderRefused("vec4 x; void f() {" + numberedCopies(20000, "x += {0}.;") + "}", "x; f()", "16384");
    const std::string first = "vec4 f0(vec4 x) { return x * x; }";
    expectShaderRefused(first + numberedCopies(40, "vec4 f{0}(vec4 x) {{ return f{1}(f{1}(x)); }}"), "f40(v_uv.xyxy)",
                        "1048576");
    expectShaderRefused(first + numberedCopies(2000, "vec4 f{0}(vec4 x) {{ return f{1}(x); }}"), "f2000(v_uv.xyxy)",
                        "1000");
}

TEST_F(PastALimit, AnEndlessLoop) {
    expectShaderRefused("", "v_uv.xyxy; while (colour.x >= 0.) colour = fract(3.1 * colour)", "262144");
}

TEST_F(PastALimit, Json) {
    expectFileRefused("backgrounds/a.background.json", std::string(1'000'000, '['), "64 levels");
    std::string empties = "{},";
    while (empties.size() < 20'000'000) empties += empties;
    expectFileRefused("backgrounds/a.background.json", "[" + empties + "{}]", "4194304");
    expectFileRefused("backgrounds/v2-catalog.json", listOf(20000, "0"), "16384");
    writeHuge("catalog/backgrounds/a.background.json");
    expectRefusal({"bake"}, "67108864");
}

TEST_F(PastALimit, Png) {
    writeHuge("huge.png");
    expectRefusal({"diff", "huge.png", "huge.png"}, "4294967296");

    // The header's width and height are bytes 16 to 23, and its checksum of bytes 12 to 28 follows.
    const auto expectSideRefused = [&](std::uint32_t side, const std::string& figure) {
        std::string png = encodePng(Image(1, 1));
        const auto put = [&](int offset, std::uint32_t value) {
            for (int byte = 0; byte < 4; ++byte) png[offset + byte] = static_cast<char>(value >> (24 - 8 * byte));
        };
        put(16, side);
        put(20, side);
        put(29, crc32(0, reinterpret_cast<const Bytef*>(&png[12]), 17));
        write("a.png", png);
        expectRefusal({"diff", "a.png", "a.png"}, figure);
    };
    expectSideRefused(1'000'000, "32768");
    expectSideRefused(32768, "cut short");
}

TEST_F(PastALimit, Backgrounds) {
    const std::string sound = sampleBackground("a", "tile_solid");
    const auto changed = [&](const std::string& from, const std::string& to) {
        return std::string(sound).replace(sound.find(from), from.size(), to);
    };
    const std::string file = "backgrounds/a.background.json";
    expectFileRefused(file, changed(R"("frameCount": 4)", R"("frameCount": 1000000000)"), "128");
    expectFileRefused(file, changed(R"("layers": [)", R"("layers": [)" + numberedCopies(100000, "{{}},")), "64");
    write("catalog/" + file, sound);
    expectRefusal({"bake", "--size", "32769"}, "32768");
    expectRefusal({"bake", "--size", "32768"}, "32768");
    expectRefusal({"bake", "--frames", "129"}, "128");
    expectRefusal({"bake", "--size", "2048", "--frames", "128", "--encoder", "stb"}, "stb");
    expectRefusal({"render", "a", "--size", "2048x2048", "--tile", "17", "-o", "out/a.png"}, "32768");
}

TEST_F(PastALimit, Stamps) {
    const auto expectStampRefused = [&](const std::string& fields, const std::string& figure) {
        expectFileRefused("stamps/a.stamp.json", R"({"id": "a", )" + fields + "}", figure);
    };
    expectStampRefused(R"("generator": "spires", "blurPx": 1e9)", "256");
    expectStampRefused(R"("generator": "spires", "variantCount": 1e9)", "256");
    expectStampRefused(R"("bakeSize": 1e6, "variants": ["M0 0h1v1z"])", "4096");
    expectStampRefused(R"("bakeSize": 64, "variants": ["M0 0h1e30v1z"])", "10000000");
    expectStampRefused(R"("bakeSize": 64, "variants": ["M0 0)" + numberedCopies(100000, "L{0} 1") + "\"]", "50000");
}

TEST_F(PastALimit, Backdrops) {
    const auto expectLayerRefused = [&](const std::string& fields, const std::string& figure) {
        expectFileRefused("backdrops/a.backdrop.json",
                          R"({"biomeId": "a", "layers": [{"id": "a", "slot": "mid", "family": "spires", )"
                          R"("tint": "#000", )" +
                              fields + "}]}",
                          figure);
    };
    expectLayerRefused(R"("tileSize": 1)", "100000");
    expectLayerRefused(R"("density": 100, "sizeScale": 6)", "limit is 100;");
}

TEST_F(PastALimit, Levels) {
    const auto expectLevelRefused = [&](const std::string& side, const std::string& hubs, const std::string& figure) {
        expectFileRefused("levels/a.level.json",
                          fmt::format(R"({{"id": "a", "bounds": {{"minX": 0, "minY": 0, "maxX": {0}, "maxY": {0}}},
                              "cellSize": 1, "spokeHalfWidth": 1, "hubs": {1}, "spokes": []}})",
                                      side, hubs),
                          figure);
    };
    expectLevelRefused("1e9", "[]", "268435456");
    expectLevelRefused("1e300", "[]", "1000000000000");
    expectLevelRefused("10", listOf(200000, "{{}}"), "131072");
}

TEST_F(PastALimit, Maps) {
    const auto expectMapRefused = [&](const std::string& fields, const std::string& figure) {
        expectFileRefused("maps/a.map.json", R"({"id": "a", )" + fields + "}", figure);
    };
    const std::string meadow = R"("terrain": {"fill": "grass", "width": 8, "height": 8}, )";
    expectMapRefused(R"("terrain": {"fill": "grass", "width": 1e6, "height": 1e6})", "4096");
    expectMapRefused(meadow + R"("duration": 1e9)", "36000");
    expectMapRefused(meadow + R"("colonists": )" + listOf(2000, "{{}}"), "1024");

    const auto expectTiledRefused = [&](int tileSide, int layers, const std::string& figure) {
        write("catalog/maps/a.tmj",
              fmt::format(R"({{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": {0},
                  "tileheight": {0}, "tilesets": [], "layers": {1}}})",
                          tileSide, listOf(layers, R"({{"type": "tilelayer", "data": [0]}})")));
        expectMapRefused(R"("terrain": {"tiled": "a.tmj"})", figure);
    };
    expectTiledRefused(1'000'000, 1, "1024");
    expectTiledRefused(32, 1000, "64 tile layers");
}

}  // namespace
}  // namespace kiln::test

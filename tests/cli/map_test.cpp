// Map files, their scripts and terrain from Tiled, through the real program.
#include "tests/cli/scene_project.hpp"

namespace kiln::test {
namespace {

class MapProject : public SceneProject {
protected:
    MapProject()
        : SceneProject("catalog/maps/a.map.json", R"({"id": "a", "viewport": {"width": 128, "height": 64},
        "fps": 2, "terrain": {"legend": {".": "grass", "♣": ["grass", "tree"]}, "rows": ["....", "..♣."]},
        "zones": [{"id": "pile", "type": "storage", "x": 0, "y": 0, "width": 2, "height": 1}],
        "colonists": [{"id": "cook", "x": 0, "y": 1}]})") {}
};

TEST_F(MapProject, BakesNumberedFramesAndATraceOfWhatTheScriptDid) {
    change(R"({"script": [{"time": 0, "action": "move", "colonist": "cook", "x": 3, "y": 1},
        {"time": 0.5, "action": "click", "x": 40, "y": 10}, {"time": 0.5, "action": "chop", "x": 2, "y": 1},
        {"time": 1, "action": "sleep", "colonist": "cook"}, {"time": 1, "action": "pan", "x": 3, "y": 1, "duration": 1}]})");
    const nlohmann::json trace = bakedTrace();
    EXPECT_EQ(trace["frameCount"], 6);
    EXPECT_EQ(trace["clicks"], nlohmann::json::parse(R"([{"frame": 1, "tile": [1, 0], "selectedZone": "pile"}])"));
    EXPECT_EQ(trace["colonists"], nlohmann::json::parse(R"([
        {"frame": 0, "id": "cook", "x": 0.5, "y": 1.5, "sheetFrame": 0},
        {"frame": 1, "id": "cook", "x": 2, "y": 1.5, "sheetFrame": 0},
        {"frame": 2, "id": "cook", "x": 3.5, "y": 1.5, "sheetFrame": 5, "bubble": "Zzz"}])"));
    EXPECT_EQ(trace["frames"][2]["tilesRefreshed"], 1);
    EXPECT_EQ(trace["frames"][3], nlohmann::json::parse(R"({"frame": 3, "position": [-16, 0], "scale": 1,
        "visible": [0, 0, 4, 2], "rendered": true, "terrainTiles": 0, "tilesRefreshed": 0, "sprites": 1})"));
    EXPECT_EQ(readPng(path() / "out/a-0003.png"), rendered({"--time", "1.5"}));
}

TEST_F(MapProject, ScriptedEditsGiveThePictureOfAMapThatStartsThatWay) {
    change(R"({"script": [{"time": 0, "action": "mark", "x": 0, "y": 0, "width": 4, "height": 2},
        {"time": 0, "action": "plan", "x": 2, "y": 1}, {"time": 0.5, "action": "chop", "x": 2, "y": 1},
        {"time": 0.5, "action": "place", "type": "logs", "x": 2, "y": 1, "quantity": 2},
        {"time": 0.5, "action": "place", "type": "bed", "x": 3, "y": 1}, {"time": 0.5, "action": "remove", "x": 3, "y": 1},
        {"time": 0.5, "action": "paint", "x": 0, "y": 0, "terrain": "water"}, {"time": 0.5, "action": "zoom", "zoom": 0.5},
        {"time": 0.5, "action": "need", "colonist": "cook", "text": "Hungry"},
        {"time": 1, "action": "satisfy", "colonist": "cook"},
        {"time": 1, "action": "zone", "id": "pile", "type": "sleeping", "x": 1, "y": 0, "width": 1, "height": 1}]})");
    const Image edited = rendered({"--time", "1"});
    change(R"({"terrain": {"legend": {"~": "water"}, "rows": ["~...", "...."]}, "camera": {"zoom": 0.5},
        "objects": [{"type": "logs", "x": 2, "y": 1, "quantity": 7}],
        "zones": [{"id": "pile", "type": "sleeping", "x": 1, "y": 0, "width": 1, "height": 1}]})");
    EXPECT_EQ(rendered(), edited);
}

TEST_F(MapProject, AFillIsTheSameAsItsRows) {
    change(R"({"terrain": {"rows": ["....", "...."]}})");
    const Image rows = rendered();
    change(R"({"terrain": {"rows": null, "legend": null, "fill": "grass", "width": 4, "height": 2}})");
    EXPECT_EQ(rendered(), rows);
}

TEST_F(MapProject, BadFieldsAreNamed) {
    const auto script = [](const std::string& entry) {
        return R"({"script": [{"time": 1, "action": )" + entry + "}]}";
    };
    expectRefusals({
        {R"({"terrain": {"legend": {".": "lava"}}})", R"(terrain.legend..: tile id "lava" has no texture)"},
        {R"({"terrain": {"rows": ["....", ".x.."]}})", R"(terrain.rows[1]: tile id "x" at 1, 1 has no texture)"},
        {R"({"terrain": {"rows": ["....", "..."]}})", "terrain.rows[1]: has 3 tiles, and the first row has 4"},
        {R"({"terrain": {"fill": "grass", "width": 4097, "height": 1}})", "terrain.width: must be a whole number"},
        {R"({"terrain": {"tiled": "missing.tmj"}})", "terrain.tiled: there is no file"},
        {R"({"objects": [{"type": "rock", "x": 0, "y": 0, "quantity": 2}]})", "objects[0].quantity: only logs"},
        {script(R"("move", "colonist": "cook", "x": 4, "y": 0)"), "script[0].x: tile 4, 0 is off the map"},
        {script(R"("move", "colonist": "cook", "x": 0, "y": -1)"), "script[0].y: tile 0, -1 is off the map"},
        {script(R"("sleep", "colonist": "coak")"), R"(script[0].colonist: no colonist has the id "coak"; did you)"},
        {script(R"("chop", "x": 1, "y": 1)"), "script[0]: there is no tree to chop at 1, 1"},
        {script(R"("satisfy", "colonist": "cook")"), R"(script[0]: "cook" has no need)"},
        {script(R"("mark", "x": 1, "y": 1, "width": 4, "height": 1)"), "script[0].width: is 4, which runs off the map"},
        {script(R"("zoom", "zoom": 0)"), "script[0].zoom: must be a number"},
        {script(R"("pan", "x": 0, "y": 0, "duration": -1)"), "script[0].duration: is -1 s"},
        {script(R"("key", "name": "k"}, {"time": 0.5, "action": "key", "name": "l")"),
         "script[1].time: is a negative step"},
    });
}

/// Two tiles of 2 by 2 pixels, side by side in a viewport that fits them. A pixel's red is its number in the tileset,
/// whose two tiles are 1 2 / 3 4 and 5 6 / 7 8.
class TiledProject : public SceneProject {
protected:
    TiledProject()
        : SceneProject("catalog/maps/a.map.json", R"({"id": "a", "viewport": {"width": 4, "height": 2},
        "terrain": {"tiled": "art/a.tmj"}})") {
        writeDigits("tiles.png", {"1256", "3478"});
    }

    void writeDigits(const std::string& name, const std::vector<std::string>& rows) const {
        Image image(static_cast<int>(rows[0].size()), static_cast<int>(rows.size()));
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x)
                image.at(x, y) = {static_cast<std::uint8_t>(rows[y][x] - '0'), 0, 0, 255};
        }
        write("catalog/maps/art/" + name, encodePng(image));
    }

    /// Each is a JSON merge patch.
    void writeTiled(std::string_view layer, std::string_view tileset = "{}", std::string_view map = "{}") const {
        auto json = nlohmann::json::parse(R"({"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 2,
            "tileheight": 2, "backgroundcolor": "#ff000000", "layers": [{"type": "tilelayer", "data": [2, 1]}],
            "tilesets": [{"firstgid": 1, "image": "tiles.png", "tilewidth": 2, "tileheight": 2}]})");
        json["layers"][0].merge_patch(nlohmann::json::parse(layer));
        json["tilesets"][0].merge_patch(nlohmann::json::parse(tileset));
        json.merge_patch(nlohmann::json::parse(map));
        write("catalog/maps/art/a.tmj", json.dump());
    }

    /// The reds of the frame, with a space between rows.
    std::string digits() const {
        const Image image = rendered();
        std::string text;
        for (int y = 0; y < image.height(); ++y) {
            if (y > 0) text += ' ';
            for (const Rgba pixel : image.view().row(y)) text += std::to_string(pixel.r);
        }
        return text;
    }

    template <class... Patches>
    std::string drawn(Patches... patches) const {
        writeTiled(patches...);
        return digits();
    }
};

TEST_F(TiledProject, EveryEncodingGivesTheSameTiles) {
    // Encoded by Python's base64, zlib and gzip.
    for (const char* layer :
         {"{}", R"({"encoding": "csv", "data": [2.0, 1]})",
          R"({"encoding": "base64", "compression": "", "data": "AgAAAAEAAAA="})",
          R"({"encoding": "base64", "compression": "zlib", "data": "eJxjYmBgYARiAAAcAAQ="})",
          R"({"encoding": "base64", "compression": "gzip", "data": "H4sIAAAAAAACA2NiYGBgBGIAcb+7nwgAAAA="})"}) {
        EXPECT_EQ(drawn(layer), "5612 7834") << layer;
    }
}

TEST_F(TiledProject, FlipFlagsSwapTheAxesFirstAndThenMirror) {
    // By the top three bits: across, down and diagonal. 5 is a quarter turn clockwise.
    const std::array<std::string, 8> expected = {"1200 3400", "1300 2400", "3400 1200", "2400 1300",
                                                 "2100 4300", "3100 4200", "4300 2100", "4200 3100"};
    for (unsigned flags = 0; flags < 8; ++flags) {
        EXPECT_EQ(drawn(nlohmann::json{{"data", {flags << 29 | 1, flags << 29}}}.dump()), expected[flags]) << flags;
    }
}

TEST_F(TiledProject, TilesetsMayHaveMarginsOffsetsAColourKeyOrAFileOfTheirOwn) {
    writeDigits("spaced.png", {"9999999", "9129569", "9349789", "9999999"});
    EXPECT_EQ(drawn("{}", R"({"image": "spaced.png", "margin": 1, "spacing": 1})"), "5612 7834");
    EXPECT_EQ(drawn("{}", R"({"tileoffset": {"x": 1, "y": -1}})"), "0783 0000");
    EXPECT_EQ(drawn("{}", R"({"transparentcolor": "#060000"})"), "5012 7834");
    write("catalog/maps/sets/set.tsj", R"({"image": "../art/tiles.png", "tilewidth": 2, "tileheight": 2})");
    EXPECT_EQ(drawn(R"({"data": [10, 11]})", R"({"firstgid": 10, "source": "../sets/set.tsj"})"), "1256 3478");
}

TEST_F(TiledProject, ALargeTileStandsOnItsCellsBottomLeftAndOverlapsInRenderOrder) {
    writeDigits("large.png", {"999", "111", "222"});
    const char* collection = R"({"image": null, "tiles": [{"id": 1, "image": "large.png"},
        {"id": 0, "image": "tiles.png", "x": 2, "width": 2}]})";
    EXPECT_EQ(drawn("{}", collection), "1156 2278");
    EXPECT_EQ(drawn("{}", collection, R"({"renderorder": "left-down"})"), "1116 2228");
}

TEST_F(TiledProject, GroupsPassOnTheirOffsetAndOpacityAndHiddenLayersAreLeftOut) {
    writeDigits("tiles.png", {"8844", "8844"});
    EXPECT_EQ(drawn("{}", "{}", R"({"layers": [{"type": "imagelayer", "visible": false}, {"type": "objectgroup"},
        {"type": "group", "offsetx": 2, "opacity": 0.5,
         "layers": [{"type": "tilelayer", "offsetx": -1, "data": [2, 1]}]}]})"),
              "0224 0224");
    EXPECT_THAT(output({"validate"}), testing::HasSubstr("layers[1]: an object layer is not terrain"));
}

TEST_F(TiledProject, IsometricTilesStepHalfATileAcrossAndDown) {
    change(R"({"viewport": {"width": 3, "height": 3}})");
    EXPECT_EQ(drawn("{}", "{}", R"({"orientation": "isometric"})"), "560 712 034");
}

TEST_F(TiledProject, AScriptPaintsWithGlobalIdsAndZoomKeepsPixelsSquare) {
    change(R"({"camera": {"zoom": 2}, "viewport": {"width": 8},
               "script": [{"time": 0, "action": "paint", "x": 1, "y": 0, "terrain": 2147483650}]})");
    EXPECT_EQ(drawn("{}"), "55666655 77888877");
}

TEST_F(TiledProject, TheGoldenNoticesAChangedTilesetImage) {
    writeTiled("{}");
    output({"accept"});
    writeDigits("tiles.png", {"1256", "3479"});
    EXPECT_EQ(run({"check"}).exitCode, 1);
}

TEST_F(TiledProject, UnsupportedFeaturesAndBadDataAreNamed) {
    const std::string unsupported = ": unsupported Tiled feature: ";
    for (const auto& [layer, tileset, map, message] : std::vector<std::array<std::string, 4>>{
             {"{}", "{}", R"({"infinite": true})", "a.tmj: infinite" + unsupported + "an infinite map"},
             {"{}", "{}", R"({"orientation": "hexagonal"})", "orientation" + unsupported + "hexagonal"},
             {"{}", "{}", R"({"orientation": "staggered"})", "orientation" + unsupported + "staggered"},
             {R"({"encoding": "base64", "compression": "zstd"})", "{}", "{}", "compression" + unsupported + "zstd"},
             {R"({"type": "imagelayer"})", "{}", "{}", "layers[0].type" + unsupported},
             {R"({"tintcolor": "#ff0000"})", "{}", "{}", "layers[0].tintcolor" + unsupported},
             {R"({"parallaxy": 0.5})", "{}", "{}", "layers[0].parallaxy" + unsupported},
             {R"({"mode": "multiply"})", "{}", "{}", "layers[0].mode" + unsupported},
             {"{}", R"({"source": "set.tsx"})", "{}", "tilesets[0].source" + unsupported},
             {"{}", R"({"tilerendersize": "grid"})", "{}", "tilesets[0].tilerendersize" + unsupported},
             {"{}", R"({"tiles": [{"id": 0, "animation": [{}]}]})", "{}", "tiles[0].animation" + unsupported},
             {"{}", R"({"image": "gone.png"})", "{}", "tilesets[0].image: there is no file"},
             {R"({"data": [1, 3]})", "{}", "{}", "layers[0].data: tile id 3 at 1, 0 has no texture"},
             {R"({"data": [1]})", "{}", "{}", "layers[0].data: has 1 tiles, and the map has 2"},
             {R"({"encoding": "base64", "data": "AA*A"})", "{}", "{}", "layers[0].data: is not base64"},
             {R"({"encoding": "base64", "compression": "zlib", "data": "eJxjYmBgYARiAAAcAAQ="})", "{}",
              R"({"width": 1})", "layers[0].data: is damaged, or inflates to more"},
         }) {
        writeTiled(layer, tileset, map);
        expectRefusal(message);
    }
}

}  // namespace
}  // namespace kiln::test

#include <nlohmann/json.hpp>
#include <utility>

#include "catalog/cases/map/map_file.hpp"

namespace kiln::tilemap {
namespace {

nlohmann::ordered_json mapFrameRow(const MapView& view, const MapCounters& before, int frame) {
    const MapContainer& container = view.container();
    const TileRange visible = container.getVisibleTileRange(0);
    const MapCounters& counters = view.counters();
    return {{"frame", frame},
            {"position", {container.position().x(), container.position().y()}},
            {"scale", container.scale()},
            {"visible", {visible.left, visible.top, visible.right, visible.bottom}},
            {"rendered", counters.fullRenders > before.fullRenders},
            {"terrainTiles", counters.terrainTiles - before.terrainTiles},
            {"tilesRefreshed", counters.tilesRefreshed - before.tilesRefreshed},
            {"sprites", view.objectLayer().visibleCount()}};
}

nlohmann::ordered_json colonistRow(const ColonistSprite& sprite, int frame) {
    nlohmann::ordered_json row{{"frame", frame},
                               {"id", sprite.id},
                               {"x", sprite.position.x()},
                               {"y", sprite.position.y()},
                               {"sheetFrame", sprite.frame}};
    if (sprite.facesLeft) row["facesLeft"] = true;
    if (!sprite.bubble.empty()) row["bubble"] = sprite.bubble;
    return row;
}

nlohmann::ordered_json clickRow(const MapClick& click, int frame) {
    nlohmann::ordered_json row{{"frame", frame}, {"tile", nullptr}, {"selectedZone", nullptr}};
    if (click.tile) row["tile"] = {click.tile->x, click.tile->y};
    if (click.selectedZone) row["selectedZone"] = *click.selectedZone;
    return row;
}

}  // namespace

std::string mapTrace(const std::string& id, const MapScript& script, std::shared_ptr<const TerrainTextureMap> textures,
                     const ScriptExtent& extent) {
    TraceWriter trace(id, script.fps, extent, {"clicks", "colonists", "frames"});
    MapPlayer player(script, std::move(textures), extent.width, extent.height);
    const MapView& view = player.view();
    for (int frame = 0; frame < extent.frameCount; ++frame) {
        const MapCounters countersBefore = view.counters();
        const std::vector<ColonistSprite> spritesBefore = view.colonists().sprites();
        for (const MapClick& click : player.step()) trace.add("clicks", clickRow(click, frame));
        const std::vector<ColonistSprite>& sprites = view.colonists().sprites();
        for (std::size_t i = 0; i < sprites.size(); ++i) {
            if (frame == 0 || sprites[i] != spritesBefore[i]) trace.add("colonists", colonistRow(sprites[i], frame));
        }
        trace.add("frames", mapFrameRow(view, countersBefore, frame));
    }
    return trace.text();
}

}  // namespace kiln::tilemap

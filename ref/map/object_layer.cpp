#include "ref/map/object_layer.hpp"

#include <algorithm>
#include <string>

#include "ref/map/art/art.hpp"
#include "ref/map/terrain_layer.hpp"

namespace kiln::tilemap {

void ObjectLayer::render(const ObjectManager& manager, const MapContainer& container, MapCounters& counters) {
    if (!built_) {
        art_ = objectArt(container.grid());
        sprites_.clear();
        invalid_.clear();
        for (const auto& [tile, objects] : manager.objects) addSprites(tile, objects);
        built_ = true;
        ++counters.objectBuilds;
    }
    for (const Tile tile : invalid_) {
        sprites_.erase(tile);
        if (const auto entry = manager.objects.find(tile); entry != manager.objects.end()) {
            addSprites(tile, entry->second);
        }
        ++counters.tilesRefreshed;
    }
    invalid_.clear();
    cull(container);
}

void ObjectLayer::addSprites(Tile tile, const std::vector<MapObject>& objects) {
    for (const MapObject& object : objects) {
        const std::vector<Sprite>& variants = art_.objects[static_cast<std::size_t>(object.type)];
        sprites_[tile].push_back({&variants[variantSeed(tile) % variants.size()], centreOf(tile),
                                  isStackable(object.type) ? object.quantity : 0});
    }
}

void ObjectLayer::cull(const MapContainer& container) {
    const TileRange range = container.unculledRange(viewPadding);
    const auto keep = [&](std::vector<PlacedSprite>& kept, const PlacedSprite& placed) {
        if (!container.culls(placed.ground, viewPadding)) kept.push_back(placed);
    };
    visible_.clear();
    visibleMarks_.clear();
    visibleIcons_.clear();
    forEachInRange(sprites_, range, [&](const auto& entry) {
        for (const PlacedSprite& placed : entry.second) keep(visible_, placed);
    });
    forEachInRange(markedTrees_, range, [&](Tile tile) { keep(visibleMarks_, {&art_.mark, centreOf(tile)}); });
    forEachInRange(plannedTargets_, range, [&](const auto& entry) {
        keep(visibleIcons_, {&art_.jobIcons[static_cast<std::size_t>(entry.second)], centreOf(entry.first)});
    });
}

void ObjectLayer::paint(const Canvas& screen, const MapContainer& container, const ColonistSprites& colonists) const {
    std::vector<PlacedSprite> standing = visible_;
    for (const ColonistSprite& colonist : colonists.sprites()) {
        standing.push_back({&colonists.pictureOf(colonist), colonist.position, 0, colonist.facesLeft});
    }
    std::ranges::stable_sort(standing, {},
                             [&](const PlacedSprite& placed) { return container.screenOf(placed.ground).y(); });

    const double scale = container.scale() * artUnit(container.grid());
    const auto draw = [&](const std::vector<PlacedSprite>& sprites) {
        for (const auto& [sprite, ground, quantity, mirrored] : sprites) {
            const Canvas canvas = screen.translated(container.screenOf(ground)).scaled(scale);
            const SpriteLevel& level = sprite->levelFor(scale);
            canvas.scaled(mirrored ? -1 : 1, 1).drawSprite(level.image, level.place);
            if (quantity > 0) drawTag(canvas.translated({8, 6}), std::to_string(quantity), 8, rgb(0xffffff));
        }
    };
    draw(standing);
    draw(visibleMarks_);
    draw(visibleIcons_);
}

}  // namespace kiln::tilemap

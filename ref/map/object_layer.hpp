// The sprites of the whole map's objects: built once, and then kept up by the tiles that are invalidated.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "ref/map/colonist_sprites.hpp"

namespace kiln {
class Canvas;
}

namespace kiln::tilemap {

class ObjectLayer {
public:
    /// They are read again at the next render.
    void invalidateTiles(std::span<const Tile> tiles) { invalid_.insert(tiles.begin(), tiles.end()); }
    void clearCache() { built_ = false; }
    void setPlannedTargets(std::map<Tile, Job> targets) { plannedTargets_ = std::move(targets); }
    void setMarkedTrees(std::set<Tile> trees) { markedTrees_ = std::move(trees); }

    /// Brings the sprites up to date, and culls them to the view.
    void render(const ObjectManager& manager, const MapContainer& container, MapCounters& counters);
    std::size_t visibleCount() const { return visible_.size(); }

    /// Objects and colonists from back to front, and then the icons.
    void paint(const Canvas& screen, const MapContainer& container, const ColonistSprites& colonists) const;

private:
    struct PlacedSprite {
        const Sprite* sprite = nullptr;
        /// In tiles.
        Vec2 ground{0, 0};
        /// Shown in a label, unless it is 0.
        int quantity = 0;
        bool mirrored = false;
    };

    void addSprites(Tile tile, const std::vector<MapObject>& objects);
    void cull(const MapContainer& container);

    bool built_ = false;
    ObjectArt art_;
    std::map<Tile, std::vector<PlacedSprite>> sprites_;
    std::set<Tile> invalid_;
    std::map<Tile, Job> plannedTargets_;
    std::set<Tile> markedTrees_;

    /// As of the last render.
    std::vector<PlacedSprite> visible_;
    std::vector<PlacedSprite> visibleMarks_;
    std::vector<PlacedSprite> visibleIcons_;
};

}  // namespace kiln::tilemap

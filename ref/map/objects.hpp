// The game's side of a map: what stands on each tile, and the colonists. A view reads it, and is told what changed.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ref/map/terrain.hpp"

namespace kiln::tilemap {

enum class ObjectType { tree, pine, bush, rock, logs, bricks, bed, wall, campfire };
inline constexpr std::array<std::string_view, 9> objectTypeNames = {"tree",   "pine", "bush", "rock",    "logs",
                                                                    "bricks", "bed",  "wall", "campfire"};

inline bool isTree(ObjectType type) { return type == ObjectType::tree || type == ObjectType::pine; }
inline bool isStackable(ObjectType type) { return type == ObjectType::logs || type == ObjectType::bricks; }

inline constexpr int largestStack = 9999;

struct MapObject {
    ObjectType type = ObjectType::tree;
    /// Of a stackable.
    int quantity = 1;
};

struct OverlayDescriptor {
    std::string text{};
    /// A need shows for a while and then cools down. Sleep shows for as long as it lasts.
    bool isNeed = false;
};

struct Colonist {
    std::string id{};
    /// Where it stands, or is walking to.
    Tile tile{};
    Rgba shirt{200, 70, 60, 255};
    bool sleeping = false;
    /// Messages, oldest first.
    std::vector<std::string> needs{};
    /// The view keeps these here, so that they outlive it.
    double overlayVisibleUntilMs = 0;
    double overlayCooldownUntilMs = 0;

    std::optional<OverlayDescriptor> getOverlayDescriptor() const {
        if (sleeping) return OverlayDescriptor{"Zzz"};
        if (needs.empty()) return std::nullopt;
        return OverlayDescriptor{needs.front(), true};
    }
};

struct ObjectManager {
    std::map<Tile, std::vector<MapObject>> objects{};
    std::vector<Colonist> colonists{};

    /// A stackable joins a stack of its type that is already on the tile.
    void place(Tile tile, const MapObject& object) {
        std::vector<MapObject>& here = objects[tile];
        const auto stack =
            isStackable(object.type) ? std::ranges::find(here, object.type, &MapObject::type) : here.end();
        if (stack != here.end()) {
            stack->quantity = std::min(stack->quantity + object.quantity, largestStack);
        } else {
            here.push_back(object);
        }
    }
};

/// Calls `visit` with each entry of a map keyed by tile that lies in the range, in time that grows with the range.
template <class Entries, class Visit>
void forEachInRange(const Entries& entries, const TileRange& range, Visit visit) {
    for (int y = range.top; y < range.bottom; ++y) {
        const auto end = entries.lower_bound({range.right, y});
        for (auto entry = entries.lower_bound({range.left, y}); entry != end; ++entry) visit(*entry);
    }
}

}  // namespace kiln::tilemap

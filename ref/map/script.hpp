// A map with a list of timed actions, and the frame loop that plays the game's part for a MapView.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ref/map/map_view.hpp"

namespace kiln::tilemap {

enum class Verb {
    pan,
    zoom,
    move,
    sleep,
    wake,
    need,
    satisfy,
    plan,
    mark,
    chop,
    mine,
    place,
    remove,
    paint,
    zone,
    click,
    key
};
inline constexpr std::array<std::string_view, 17> verbNames = {"pan",     "zoom",  "move", "sleep", "wake", "need",
                                                               "satisfy", "plan",  "mark", "chop",  "mine", "place",
                                                               "remove",  "paint", "zone", "click", "key"};

inline constexpr double walkingTilesPerSecond = 3;
inline constexpr int logsPerTree = 5;
inline constexpr int bricksPerRock = 4;

/// A verb uses only the members that its entry in a map file has.
struct MapAction {
    double time = 0;
    Verb verb = Verb::key;
    /// In seconds.
    std::optional<double> duration{};
    /// For `pan` in tiles, and for `click` in pixels of the frame.
    Vec2 point{0, 0};
    double zoom = 1;
    Tile tile{};
    /// An index among the colonists.
    std::size_t colonist = 0;
    /// A need's message, or a key frame's name.
    std::string text{};
    MapObject object{};
    int layer = 0;
    TileId terrain = noTile;
    /// For `mark`, only its tiles.
    MapZone zone{};
};

struct MapScript {
    MapData map{};
    ObjectManager objects{};
    std::vector<MapZone> zones{};
    Camera camera{};
    double fps = 30;
    /// Pixels on each side of the frame that are outside the viewport.
    int margin = 0;
    /// In order of time.
    std::vector<MapAction> actions{};
};

/// Makes an action's change to objects and colonists. Throws InputError where it has no target.
void applyToObjects(const MapAction& action, ObjectManager& manager);

struct MapClick {
    std::optional<Tile> tile;
    std::optional<std::string> selectedZone;
};

/// Frame n is at `n / fps` seconds. It is the actions that are due, and then one update of the view.
class MapPlayer {
public:
    /// The script must outlive the player.
    MapPlayer(const MapScript& script, std::shared_ptr<const TerrainTextureMap> textures, int width, int height);

    /// Plays the next frame, and returns what its clicks hit.
    std::vector<MapClick> step();
    const MapView& view() const { return view_; }

private:
    /// A straight change of a value over time.
    template <class Value>
    struct Glide {
        Value from;
        Value to;
        double start = 0;
        double duration = 0;

        Value at(double time) const {
            return time >= start + duration ? to : Value(from + (to - from) * ((time - start) / duration));
        }
    };

    void apply(const MapAction& action, std::vector<MapClick>& clicks);
    void startWalking(const MapAction& action);
    void markTrees(const TileRange& area);
    void setPlan(Tile tile, std::optional<Job> job);
    Camera cameraAt(double time) const { return {centre_.at(time), zoom_.at(time)}; }

    const MapScript* script_;
    ObjectManager objects_;
    MapView view_;
    std::vector<MapZone> zones_;
    std::map<Tile, Job> planned_;
    std::set<Tile> marked_;
    Glide<Vec2> centre_;
    Glide<double> zoom_;
    int frame_ = -1;
    std::size_t nextAction_ = 0;
};

}  // namespace kiln::tilemap

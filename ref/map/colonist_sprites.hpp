// Colonists as the object layer shows them: between tiles, in a walk cycle, and under a bubble.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ref/map/art/sprite.hpp"
#include "ref/map/camera.hpp"
#include "ref/map/counters.hpp"
#include "ref/map/objects.hpp"

namespace kiln::tilemap {

inline constexpr double overlayVisibleMs = 5000;
inline constexpr double overlayCooldownMs = 30000;
inline constexpr double walkFrameMs = 125;

struct ColonistMove {
    /// Points on the ground, in tiles.
    Vec2 from{0, 0};
    Vec2 to{0, 0};
    double startMs = 0;
    double durationMs = 0;
};

struct ColonistSprite {
    std::string id{};
    Vec2 position{0, 0};
    /// In its sheet.
    int frame = standingFrame;
    bool facesLeft = false;
    /// Empty where it has none.
    std::string bubble{};

    bool operator==(const ColonistSprite&) const = default;
};

class ColonistSprites {
public:
    void setMove(const std::string& id, const ColonistMove& move) { moves_[id] = move; }
    /// Where a colonist is at this time, moving or not.
    Vec2 positionOf(const Colonist& colonist, double nowMs) const;

    void updateInterpolation(const std::vector<Colonist>& colonists, const MapGrid& grid, double nowMs,
                             MapCounters& counters);
    /// Starts the bubbles of needs that are due. Call it after `updateInterpolation`.
    void updateOverlays(std::vector<Colonist>& colonists, double nowMs, MapCounters& counters);
    void clearCache() { sheets_.clear(); }

    /// In the order of the colonists.
    const std::vector<ColonistSprite>& sprites() const { return sprites_; }
    const Sprite& pictureOf(const ColonistSprite& sprite) const { return sheets_.at(sprite.id).frames[sprite.frame]; }

private:
    struct Sheet {
        Rgba shirt{};
        std::vector<Sprite> frames{};
    };

    const ColonistMove* moveAt(const std::string& id, double nowMs) const;

    std::map<std::string, ColonistMove> moves_;
    std::map<std::string, Sheet> sheets_;
    std::vector<ColonistSprite> sprites_;
};

}  // namespace kiln::tilemap

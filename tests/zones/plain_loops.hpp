// The game's zone loops, with no index and no shared code, which the fast ones are held to and timed against.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "ref/zones/zone_grid.hpp"

namespace kiln::plain {

inline bool inHub(const Hub& hub, double px, double py) {
    return (px - hub.x) * (px - hub.x) + (py - hub.y) * (py - hub.y) <= hub.r * hub.r;
}

inline bool inSpoke(const Hub& a, const Hub& b, double halfWidth, double px, double py) {
    const double dx = b.x - a.x;
    const double dy = b.y - a.y;
    const double lengthSq = dx * dx + dy * dy;
    const double t = lengthSq == 0 ? 0 : std::max(0.0, std::min(1.0, ((px - a.x) * dx + (py - a.y) * dy) / lengthSq));
    const double awayX = px - (a.x + t * dx);
    const double awayY = py - (a.y + t * dy);
    return awayX * awayX + awayY * awayY <= halfWidth * halfWidth;
}

inline ZoneType structureAt(const ZoneLayout& layout, double px, double py) {
    for (const Hub& hub : layout.hubs) {
        if (inHub(hub, px, py)) return ZoneType::hubDark;
    }
    for (const auto [a, b] : layout.spokes) {
        if (inSpoke(layout.hubs[a], layout.hubs[b], layout.spokeHalfWidth, px, py)) return ZoneType::spokeDark;
    }
    return ZoneType::wilds;
}

struct Grid {
    ZoneLayout layout;
    WorldBounds bounds;
    double cellSize = 16;
    int cols = static_cast<int>(std::ceil((bounds.maxX - bounds.minX) / cellSize));
    int rows = static_cast<int>(std::ceil((bounds.maxY - bounds.minY) / cellSize));
    std::vector<ZoneType> cells{};

    void appendRow(int row) {
        for (int col = 0; col < cols; ++col) {
            cells.push_back(
                structureAt(layout, bounds.minX + (col + 0.5) * cellSize, bounds.minY + (row + 0.5) * cellSize));
        }
    }

    void build() {
        for (int row = 0; row < rows; ++row) appendRow(row);
    }

    ZoneType lookup(double px, double py, const IlluminationMap& illumination, double margin) const {
        const double col = std::floor((px - bounds.minX) / cellSize);
        const double row = std::floor((py - bounds.minY) / cellSize);
        if (col < 0 || col >= cols || row < 0 || row >= rows) return ZoneType::wilds;
        const ZoneType structure = cells[static_cast<std::size_t>(row * cols + col)];
        const auto lit = [&](const Hub& hub) { return illumination.contains(hub.id) && illumination.at(hub.id); };
        if (structure == ZoneType::hubDark) {
            for (const Hub& hub : layout.hubs) {
                if (inHub(hub, px, py)) return lit(hub) ? ZoneType::hubLit : ZoneType::hubDark;
            }
        } else if (structure == ZoneType::spokeDark) {
            for (const Spoke spoke : layout.spokes) {
                const Hub& a = layout.hubs[spoke.a];
                const Hub& b = layout.hubs[spoke.b];
                if (px < std::min(a.x, b.x) - margin || px > std::max(a.x, b.x) + margin) continue;
                if (py < std::min(a.y, b.y) - margin || py > std::max(a.y, b.y) + margin) continue;
                if (!inSpoke(a, b, layout.spokeHalfWidth, px, py)) continue;
                return lit(a) || lit(b) ? ZoneType::spokeLit : ZoneType::spokeDark;
            }
        }
        return structure;
    }
};

}  // namespace kiln::plain

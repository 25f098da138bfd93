#include "ref/zones/zone.hpp"

#include <algorithm>

namespace kiln {
namespace {

double squaredLength(double dx, double dy) { return dx * dx + dy * dy; }

bool isLit(const Hub& hub, const IlluminationMap& illumination) {
    const auto entry = illumination.find(hub.id);
    return entry != illumination.end() && entry->second;
}

}  // namespace

double pointToSegmentDistSq(double px, double py, double ax, double ay, double bx, double by) {
    const double dx = bx - ax;
    const double dy = by - ay;
    const double lengthSq = squaredLength(dx, dy);
    if (lengthSq == 0) return squaredLength(px - ax, py - ay);
    const double t = std::clamp(((px - ax) * dx + (py - ay) * dy) / lengthSq, 0.0, 1.0);
    return squaredLength(px - (ax + t * dx), py - (ay + t * dy));
}

bool hubContains(const Hub& hub, double px, double py) {
    return squaredLength(px - hub.x, py - hub.y) <= hub.r * hub.r;
}

bool spokeContains(const ZoneLayout& layout, Spoke spoke, double px, double py) {
    const Hub& a = layout.hubs[spoke.a];
    const Hub& b = layout.hubs[spoke.b];
    return pointToSegmentDistSq(px, py, a.x, a.y, b.x, b.y) <= layout.spokeHalfWidth * layout.spokeHalfWidth;
}

ZoneType hubZone(const Hub& hub, const IlluminationMap& illumination) {
    return isLit(hub, illumination) ? ZoneType::hubLit : ZoneType::hubDark;
}

ZoneType spokeZone(const ZoneLayout& layout, Spoke spoke, const IlluminationMap& illumination) {
    const bool lit = isLit(layout.hubs[spoke.a], illumination) || isLit(layout.hubs[spoke.b], illumination);
    return lit ? ZoneType::spokeLit : ZoneType::spokeDark;
}

ZoneType classifyZone(double px, double py, const ZoneLayout& layout, const IlluminationMap& illumination) {
    for (const Hub& hub : layout.hubs) {
        if (hubContains(hub, px, py)) return hubZone(hub, illumination);
    }
    for (const Spoke spoke : layout.spokes) {
        if (spokeContains(layout, spoke, px, py)) return spokeZone(layout, spoke, illumination);
    }
    return ZoneType::wilds;
}

}  // namespace kiln

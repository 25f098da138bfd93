// Hubs, the spokes between them, and the rule that says what kind of place a point is in.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace kiln {

/// The values are the grey levels of a baked grid.
enum class ZoneType : std::uint8_t { wilds = 0, spokeDark = 1, spokeLit = 2, hubDark = 3, hubLit = 4 };

/// By the value of the type.
inline constexpr std::array<std::string_view, 5> zoneNames = {"wilds", "spoke_dark", "spoke_lit", "hub_dark",
                                                              "hub_lit"};

inline std::string_view zoneName(ZoneType zone) { return zoneNames[static_cast<std::size_t>(zone)]; }

struct Hub {
    std::string id{};
    double x = 0;
    double y = 0;
    double r = 0;
};

/// A corridor between the centres of two hubs, which are given by index.
struct Spoke {
    int a = 0;
    int b = 0;
};

/// Numbers are finite, radii and the half-width are not negative, and spokes name hubs that exist.
struct ZoneLayout {
    std::vector<Hub> hubs{};
    std::vector<Spoke> spokes{};
    double spokeHalfWidth = 0;
};

/// By hub id. A hub that is not in it is dark.
using IlluminationMap = std::unordered_map<std::string, bool>;

/// A segment of no length is a point.
double pointToSegmentDistSq(double px, double py, double ax, double ay, double bx, double by);

/// Boundaries are inside.
bool hubContains(const Hub& hub, double px, double py);
bool spokeContains(const ZoneLayout& layout, Spoke spoke, double px, double py);

ZoneType hubZone(const Hub& hub, const IlluminationMap& illumination);
/// A spoke is lit when either of its hubs is.
ZoneType spokeZone(const ZoneLayout& layout, Spoke spoke, const IlluminationMap& illumination);

/// The zone of the first hub that holds the point, else of the first spoke, else the wilds. Does not allocate.
ZoneType classifyZone(double px, double py, const ZoneLayout& layout, const IlluminationMap& illumination);

}  // namespace kiln

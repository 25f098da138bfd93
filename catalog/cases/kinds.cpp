#include "catalog/cases/kinds.hpp"

#include <algorithm>
#include <array>
#include <cassert>

namespace kiln {

std::span<const Kind> kinds() {
    static constexpr auto all = std::to_array<Kind>({
        {"background", "catalog/backgrounds", ".background.json", readBackgroundCase, "id", "v2-catalog.json"},
        {"stamp", "catalog/stamps", ".stamp.json", readStampCase},
        {"backdrop", "catalog/backdrops", ".backdrop.json", readBackdropCase, "biomeId"},
        {"zones", "catalog/levels", ".level.json", readZonesCase},
        {"map", "catalog/maps", ".map.json", readMapCase},
        {"reveal", "catalog/reveals", ".reveal.json", readRevealCase},
    });
    return all;
}

const Kind& kindNamed(std::string_view name) {
    const auto found = std::ranges::find(kinds(), name, &Kind::name);
    assert(found != kinds().end());
    return *found;
}

const Kind* kindOfFile(std::string_view path) {
    const std::string_view fileName = path.substr(path.rfind('/') + 1);
    for (const Kind& kind : kinds()) {
        if (fileName.ends_with(kind.suffix) || (!fileName.empty() && fileName == kind.arrayFile)) return &kind;
    }
    return nullptr;
}

}  // namespace kiln

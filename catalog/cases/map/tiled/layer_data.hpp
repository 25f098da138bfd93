// The tile ids of one Tiled layer: a JSON array, or base64 of 32-bit little-endian numbers that may be deflated.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "catalog/cases/json.hpp"
#include "ref/map/terrain.hpp"

namespace kiln::tilemap {

/// Throws InputError at a field that asks for what bitkiln cannot draw.
[[noreturn]] void failAsUnsupported(const JsonValue& field, std::string_view feature, std::string_view remedy);

/// A global tile id, with its flip flags.
TileId readGlobalId(const JsonValue& json);

/// Throws InputError unless the layer holds exactly `count` ids.
std::vector<TileId> readLayerData(const JsonValue& layer, std::size_t count);

}  // namespace kiln::tilemap

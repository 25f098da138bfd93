// Parses JSON as people save it, within the limits, with errors that give a line and a column.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace kiln {

/// Takes a BOM and comments. Throws InputError, which names `file`.
nlohmann::json parseJson(std::string_view text, const std::string& file);

}  // namespace kiln

// Reads a `.stamp.json` file: one of the built-in generators, or variants in SVG path data.
#pragma once

#include "catalog/cases/json.hpp"
#include "ref/stamps/stamp.hpp"

namespace kiln {

struct StampFile {
    StampFamily family{};
    std::string name{};
    /// How it is baked unless the user says otherwise. A backdrop's layer has its own.
    StampStyle style{};
};

/// Throws InputError.
StampFile readStampFile(const JsonValue& json);

}  // namespace kiln

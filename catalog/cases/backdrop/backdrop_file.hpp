// Reads a `.backdrop.json` file, and the stamp families and the background that it names.
#pragma once

#include "catalog/cases/definition.hpp"
#include "ref/stamps/backdrop_frame.hpp"

namespace kiln {

/// A background case that is tiled between the sky and the layers.
struct BackdropTiles {
    CasePointer background{};
    /// The side of a tile in the world.
    int size = 512;
    double parallax = 0;
    double opacity = 1;
};

struct BackdropFile {
    CaseInfo info{};
    Backdrop backdrop{};
    std::optional<BackdropTiles> tiles{};
};

/// Throws InputError.
BackdropFile readBackdropFile(const Definition& definition);

/// Which limit a layer is past in a view of this size, if any.
struct Overload {
    /// The layer's field that is most likely at fault.
    std::string_view field;
    std::string reason;
};

std::optional<Overload> overloadOf(const BackdropLayer& layer, const BackdropView& view);

}  // namespace kiln

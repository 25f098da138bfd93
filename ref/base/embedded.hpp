// Files that are built into the binary by kiln_embed (cmake/embed.cmake).
#pragma once

#include <string_view>

namespace kiln {

struct EmbeddedFile {
    /// Relative to the root that was embedded, with forward slashes.
    std::string_view path;
    std::string_view bytes;
};

}  // namespace kiln

// Pictures inside a page, so that it needs no other file.
#pragma once

#include <string>

#include "ref/image/image.hpp"

namespace kiln {

/// `data:image/png;base64,...`
std::string pngDataUrl(ConstImageView image);

}  // namespace kiln

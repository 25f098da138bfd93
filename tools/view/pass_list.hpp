// A background as the page draws it in WebGL: the prepared GLSL, and for each layer its values, blend and controls.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "catalog/cases/background/background_case.hpp"

namespace kiln::view {

/// The `PassList` of page/api.js. A disabled layer that does not compile has its error in place of a shader.
nlohmann::ordered_json passListJson(const BackgroundCase& background);

/// The image that a layer gives to a sampler. Throws InputError where there is none.
std::shared_ptr<const Image> layerTexture(const BackgroundCase& background, int layer, const std::string& sampler);

}  // namespace kiln::view

#include "tools/view/pass_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace kiln::view {
namespace {

using Json = nlohmann::ordered_json;

Layer bound(const LayerRecipe& layer) {
    if (!layer.shader) throw InputError(layer.where, "its shader is unknown");
    std::vector<Warning> ignored;
    return bindLayer(layer.id, *layer.shader, layer.shared, layer.parameters, layer.where, ignored);
}

/// The header's inputs, and then the shader's other parameters, of which nothing is known but their names.
std::vector<ShaderInput> inputsOf(const ShaderTemplate& shader) {
    std::vector<ShaderInput> inputs = shader.header().inputs;
    for (const std::string& name : parameterNames(shader.compiled())) {
        const Uniform* const uniform = uniformFor(shader.compiled(), name);
        const auto setsIt = [&](const ShaderInput& input) {
            return uniformFor(shader.compiled(), input.name) == uniform;
        };
        if (std::ranges::any_of(inputs, setsIt) || !shader.compiled().reads(uniform->name)) continue;
        inputs.push_back({.name = name, .type = ""});
    }
    return inputs;
}

std::string_view controlType(const ShaderInput& input, const Uniform& uniform) {
    if (uniform.type == ScalarType::boolean || input.type == "bool") return "switch";
    if (uniform.type != ScalarType::floating || input.type == "long") return "whole";
    return input.type == "color" && uniform.rows >= 3 ? "colour" : "real";
}

Json controlsJson(const ShaderTemplate& shader) {
    Json controls = Json::array();
    for (const ShaderInput& input : inputsOf(shader)) {
        const Uniform* const uniform = uniformFor(shader.compiled(), input.name);
        if (uniform == nullptr || uniform->type == ScalarType::sampler) continue;
        if (uniform->scalarCount() != uniform->rows) continue;
        controls.push_back({{"name", input.name},
                            {"uniform", uniform->name},
                            {"type", controlType(input, *uniform)},
                            {"size", uniform->rows},
                            {"description", input.description},
                            {"min", input.min},
                            {"max", input.max},
                            {"values", input.values},
                            {"labels", input.labels}});
    }
    return controls;
}

/// With the user's file and line for each of its own, so that the page can place an error of the browser's compiler.
Json shaderJson(const PreparedShader& source) {
    Json json{{"glsl", source.glsl}, {"files", Json::array()}, {"origins", Json::array()}};
    for (const SourceFile& file : source.files) json["files"].push_back(file.name);
    for (const auto& [file, line] : source.origins) json["origins"].push_back({file, line});
    return json;
}

/// `shaders` gathers the GLSL by file, since layers often share it.
Json passJson(const LayerRecipe& layer, Json& shaders) {
    Json pass{{"id", layer.id},
              {"name", layer.name},
              {"enabled", layer.enabled},
              {"blend", blendNames.at(static_cast<std::size_t>(layer.blend))},
              {"opacity", layer.opacity},
              {"premultiplied", layer.premultiplied},
              {"phase", layer.phase},
              {"frequency", layer.frequency},
              {"uniforms", Json::object()},
              {"textures", Json::object()},
              {"controls", Json::array()}};
    try {
        const Layer values = bound(layer);
        const PreparedShader& source = layer.shader->source();
        shaders[source.files.front().name] = shaderJson(source);
        pass["shader"] = source.files.front().name;
        for (const auto& [name, scalars] : values.uniforms) pass["uniforms"][name] = scalars;
        for (const auto& [name, image] : values.textures) {
            pass["textures"][name] = {{"width", image->width()}, {"height", image->height()}};
        }
        pass["controls"] = controlsJson(*layer.shader);
    } catch (const InputError& error) {
        if (layer.enabled) throw;
        pass["error"] = error.what();
    }
    return pass;
}

/// The page has one blend shader, S (w0 + w1 Da) + D (1 + w2 Sa + w3 S), and these are its weights for each Blend.
Json blendsJson() {
    constexpr std::array<std::array<int, 4>, blendNames.size()> weights{
        {{1, 0, -1, 0}, {1, 0, 0, 0}, {1, -1, -1, 1}, {1, 0, 0, -1}, {0, 0, -1, 0}}};
    Json blends;
    for (std::size_t index = 0; index < weights.size(); ++index)
        blends[std::string(blendNames[index])] = weights[index];
    return blends;
}

}  // namespace

Json passListJson(const BackgroundCase& background) {
    const BackgroundRecipe& recipe = background.recipe();
    Json shaders = Json::object();
    Json layers = Json::array();
    for (const LayerRecipe& layer : recipe.layers) layers.push_back(passJson(layer, shaders));
    return {{"sizes", recipe.sizes}, {"frameCount", recipe.frameCount},
            {"fps", recipe.fps},     {"blends", blendsJson()},
            {"shaders", shaders},    {"layers", layers}};
}

std::shared_ptr<const Image> layerTexture(const BackgroundCase& background, int layer, const std::string& sampler) {
    const std::vector<LayerRecipe>& layers = background.recipe().layers;
    if (layer < std::ssize(layers)) {
        const Layer values = bound(layers[layer]);
        if (const auto found = values.textures.find(sampler); found != values.textures.end()) return found->second;
    }
    throw InputError(fmt::format("layer {} of {} has no texture \"{}\"", layer, background.info().fullId(), sampler));
}

}  // namespace kiln::view

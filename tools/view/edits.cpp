#include "tools/view/edits.hpp"

namespace kiln::view {
namespace {

void applyEdit(const JsonValue& edit, LayerRecipe& layer) {
    layer.enabled = edit.booleanOr("enabled", layer.enabled);
    if (layer.enabled && !layer.shader) edit.fail("enables a layer whose shader is unknown");
    layer.opacity = edit.numberOr("opacity", layer.opacity, {0, 1});
    if (const auto blend = edit.find("blend")) layer.blend = static_cast<Blend>(blend->choice(blendNames));
    const auto parameters = edit.find("params");
    if (!parameters) return;
    for (const auto& [name, value] : parameters->members()) {
        const auto scalars = scalarsOf(value);
        if (!scalars) value.fail("must be numbers");
        layer.parameters.push_back({.name = name, .scalars = *scalars, .where = value.where()});
    }
}

}  // namespace

const BackgroundCase& asBackground(const Case& subject) {
    const auto* const layered = dynamic_cast<const BackgroundCase*>(&subject);
    if (layered == nullptr) throw InputError(subject.info().fullId() + " is not a background");
    return *layered;
}

CasePointer withEdits(const BackgroundCase& original, const JsonValue& edits) {
    BackgroundRecipe recipe = original.recipe();
    auto layer = recipe.layers.begin();
    for (const JsonValue& edit : edits.items(0, recipe.layers.size())) applyEdit(edit, *layer++);
    return std::make_shared<BackgroundCase>(std::move(recipe));
}

}  // namespace kiln::view

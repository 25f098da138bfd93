// What the page has changed in a background without saving it. Edits are numbers and switches, and name no file.
#pragma once

#include "catalog/cases/background/background_case.hpp"

namespace kiln::view {

/// Throws InputError for a case of another kind.
const BackgroundCase& asBackground(const Case& subject);

/// `edits` has an object for each layer, from the bottom, with any of `enabled`, `opacity`, `blend` and `params`.
/// Throws InputError.
CasePointer withEdits(const BackgroundCase& original, const JsonValue& edits);

}  // namespace kiln::view

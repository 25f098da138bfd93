// Validates definitions and compiles shaders, and goes on after a bad one, so that every fault is told at once.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "catalog/cases/definition.hpp"

namespace kiln {

struct Validation {
    /// The cases without an error.
    std::vector<CasePointer> cases;
    /// Each once, however many cases share it.
    std::vector<InputError> errors;
    std::vector<Warning> warnings;
};

/// Patterns are those of `selectCases`, and shader files. Without any, it covers all cases and also the project's
/// shaders that no case uses.
Validation validateProject(const Project& project, std::span<const std::string> patterns = {});

}  // namespace kiln

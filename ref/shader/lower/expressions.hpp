// SPIR-V's instructions that compute a value or touch a variable, in scalars.
#pragma once

#include <map>

#include "ref/shader/lower/emitter.hpp"
#include "ref/shader/lower/spirv_index.hpp"

namespace kiln::lower {

/// What each id stands for. GLSL has no recursion, so inlining a function again simply overwrites its entries.
struct Scope {
    const SpirvIndex& spirv;
    Emitter& emit;
    std::map<Id, Values> values{};
    /// For pointers, and for the variables that stand in for phis.
    std::map<Id, Place> places{};
    /// Variables that may be declared but not used, with the reason.
    std::map<Id, std::string> refused{};
};

/// Any instruction but a call or one that ends a block.
void lowerInstruction(Scope& scope, const Instruction& instruction);

}  // namespace kiln::lower

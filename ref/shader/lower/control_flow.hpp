// Turns SPIR-V's structured blocks into a tree of statements, and inlines every call.
#pragma once

#include "ref/shader/lower/expressions.hpp"

namespace kiln::lower {

/// Emits the entry point. `discarded` is a bool variable, which `discard` sets.
void lowerEntryPoint(Scope& scope, const Place& discarded);

}  // namespace kiln::lower

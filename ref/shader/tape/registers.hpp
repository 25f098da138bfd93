// Maps virtual registers to real ones, reusing the one that was freed last so that the work stays in the L1 cache.
#pragma once

#include <vector>

#include "ref/shader/tape/tape.hpp"

namespace kiln::tape {

/// Renames every register of the tape and sets its `isWide`. `isWide` says which need a block for each row.
/// Virtual register 0 stands for none where it is a result or an input.
void allocateRegisters(Tape& tape, const std::vector<bool>& isWide);

}  // namespace kiln::tape

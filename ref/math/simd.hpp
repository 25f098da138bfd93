// The vector instruction sets that kernels are compiled for, and the choice between them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// The targets that this build and this CPU have in common, best first: `avx512`, `avx2`, `sse4`, `neon`, `portable`.
std::vector<std::string> simdTargets();

/// The target in use, which is the best one until `selectSimdTarget` is called.
std::string selectedSimdTarget();

/// Makes every kernel in the process use one target. Call it while nothing is being drawn. Throws InputError for a
/// name that `simdTargets` does not list.
void selectSimdTarget(std::string_view name);

}  // namespace kiln

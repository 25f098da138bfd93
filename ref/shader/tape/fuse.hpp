// Replaces trees of operations by the largest patterns that cover them.
#pragma once

#include <vector>

#include "ref/shader/passes/graph.hpp"

namespace kiln::tape {

/// Rewrites the roots in place, and returns for each node whether it was absorbed into one. Nodes are only joined
/// when they are computed for the same lanes and frames, and none that is `isPinned` is absorbed.
std::vector<bool> fuse(passes::Graph& graph, const std::vector<bool>& isPerFrame, const std::vector<bool>& isPinned);

}  // namespace kiln::tape

// Decides for which lanes each node is computed, and adds the nodes that move values between those forms.
//
//   depends on            computed for                      reaches pixels by
//   nothing, or only x    the tile's columns                being read again for every row
//   only y                the tile's rows                   spreadRows
//   only cell keys        the entries of a cell table       cellLookup
//   anything else         pixels, or a loop's live lanes    captured, to enter a loop
#pragma once

#include "ref/shader/passes/graph.hpp"

namespace kiln::passes {

Graph place(const Graph& graph);

}  // namespace kiln::passes

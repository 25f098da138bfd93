// Builds operations in a graph, folding constants and applying the identities that hold for every bit pattern.
#pragma once

#include "ref/shader/passes/graph.hpp"

namespace kiln::passes {

/// A node with the value of `op` on the operands. Operands past the opcode's arity are ignored.
NodeId compute(Graph& graph, ir::Opcode op, NodeId a, NodeId b = 0, NodeId c = 0, NodeId d = 0);

/// Whether the node is a rounding, which gives a whole number, an infinity or NaN, and never -0.
bool isRounding(const Node& node);

}  // namespace kiln::passes

// Finds the work that depends on the pixel only through a few roundings, such as every hash of `floor(p)`.
//
// Within a tile those roundings, the keys, take few values. So the machine can do the work once for each combination
// of them, in a table of a vector or two, and hand the results out with one permutation each. This holds for warped
// and moving lattices as well, since the keys' ranges are measured on every tile.
#pragma once

#include <vector>

#include "ref/shader/passes/graph.hpp"

namespace kiln::passes {

inline constexpr std::size_t maxCellKeys = 3;

/// The nodes that are functions of one set of keys, and of nothing else that varies.
struct CellGroup {
    /// Ascending.
    std::vector<NodeId> keys;
    /// Whether a table saves more than it costs.
    bool isWorthATable = false;
};

struct Cells {
    /// The first has no keys, and is the group of all other nodes.
    std::vector<CellGroup> groups;
    /// By node. A key is in the group of itself alone.
    std::vector<std::uint32_t> groupOf;

    bool isKey(NodeId id) const {
        const std::vector<NodeId>& keys = groups[groupOf[id]].keys;
        return keys.size() == 1 && keys[0] == id;
    }
};

Cells findCells(const Graph& graph);

}  // namespace kiln::passes

// For each cell of a lattice, the few shapes that may reach it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ref/zones/lattice.hpp"

namespace kiln {

/// Square buckets of cells, as fine as a memory budget in proportion to the number of shapes allows.
class ShapeIndex {
public:
    ShapeIndex(std::span<const Capsule> shapes, const Lattice& lattice);

    /// In ascending order, the indices of every shape that holds a point of the cell, and of some that do not.
    std::span<const int> near(int col, int row) const {
        const std::size_t bucket = static_cast<std::size_t>(row >> shift_) * bucketCols_ + (col >> shift_);
        return {entries_.data() + starts_[bucket], entries_.data() + starts_[bucket + 1]};
    }

private:
    /// A bucket's side is `1 << shift_` cells.
    int shift_ = 0;
    int bucketCols_ = 0;
    /// Where each bucket's entries start, and then where the last ends.
    std::vector<std::size_t> starts_;
    std::vector<int> entries_;
};

}  // namespace kiln

#include "ref/zones/shape_index.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

constexpr double bucketsPerShape = 16;
constexpr double entriesPerShape = 256;

/// A bound on the buckets that a shape reaches, from the area of its rectangle with a bucket to spare on each side.
double bucketsReached(const Capsule& shape, const Lattice& buckets) {
    const double width = 2 * shape.radius / buckets.cellSize + 2;
    const double length = (std::abs(shape.bx - shape.ax) + std::abs(shape.by - shape.ay)) / buckets.cellSize + width;
    return std::min(width * length, static_cast<double>(buckets.cols) * buckets.rows);
}

bool fitsBudget(std::span<const Capsule> shapes, const Lattice& buckets) {
    const double count = static_cast<double>(shapes.size()) + 1;
    if (static_cast<double>(buckets.cols) * buckets.rows > bucketsPerShape * count) return false;
    double entries = 0;
    for (const Capsule& shape : shapes) entries += bucketsReached(shape, buckets);
    return entries <= entriesPerShape * count;
}

template <class Visit>
void forEachBucketReached(const Capsule& shape, const Lattice& buckets, Visit visit) {
    // No point of a bucket is further from its centre than 0.71 of its side.
    const Capsule reach = shape.grown(0.71 * buckets.cellSize + roundingSlack(shape, buckets));
    const IndexRange rows = rowsMeeting(reach, buckets);
    for (int row = rows.begin; row < rows.end; ++row) {
        const IndexRange cols = columnsWithin(reach, buckets, row);
        for (int col = cols.begin; col < cols.end; ++col) visit(static_cast<std::size_t>(row) * buckets.cols + col);
    }
}

}  // namespace

ShapeIndex::ShapeIndex(std::span<const Capsule> shapes, const Lattice& lattice) {
    while (!fitsBudget(shapes, lattice.coarsened(1 << shift_))) ++shift_;
    const Lattice buckets = lattice.coarsened(1 << shift_);
    bucketCols_ = buckets.cols;

    // A counting sort, filled from the back so that each bucket keeps the shapes' order.
    starts_.assign(static_cast<std::size_t>(buckets.cols) * buckets.rows + 1, 0);
    for (const Capsule& shape : shapes) {
        forEachBucketReached(shape, buckets, [&](std::size_t bucket) { ++starts_[bucket]; });
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(starts_.back());
    for (int index = static_cast<int>(shapes.size()) - 1; index >= 0; --index) {
        forEachBucketReached(shapes[index], buckets, [&](std::size_t bucket) { entries_[--starts_[bucket]] = index; });
    }
}

}  // namespace kiln

// Matrix arithmetic in scalars. A matrix is flattened by columns.
#pragma once

#include "ref/shader/lower/emitter.hpp"

namespace kiln::lower {

/// `left` has `inner` columns, and `right` has `inner` rows. A vector is a matrix with one row or one column.
Values matrixProduct(Emitter& emit, const Values& left, const Values& right, std::size_t inner);

Values transposed(const Values& matrix, std::size_t columns);

ir::Value determinant(Emitter& emit, const Values& square);

Values inverse(Emitter& emit, const Values& square);

}  // namespace kiln::lower

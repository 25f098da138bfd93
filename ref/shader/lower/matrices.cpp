#include "ref/shader/lower/matrices.hpp"

namespace kiln::lower {
namespace {

using ir::Opcode;

std::size_t sideOf(const Values& square) {
    std::size_t side = 1;
    while (side * side < square.size()) ++side;
    return side;
}

ir::Value cofactor(Emitter& emit, const Values& square, std::size_t column, std::size_t row) {
    const std::size_t side = sideOf(square);
    Values rest;
    for (std::size_t i = 0; i < square.size(); ++i) {
        if (i / side != column && i % side != row) rest.push_back(square[i]);
    }
    const ir::Value minor = determinant(emit, rest);
    return (column + row) % 2 == 0 ? minor : emit.compute(Opcode::FNegate, minor);
}

}  // namespace

Values matrixProduct(Emitter& emit, const Values& left, const Values& right, std::size_t inner) {
    const Values leftRows = transposed(left, inner);
    const auto length = static_cast<std::ptrdiff_t>(inner);
    Values product;
    for (auto column = right.begin(); column != right.end(); column += length) {
        for (auto row = leftRows.begin(); row != leftRows.end(); row += length) {
            product.push_back(emit.dot(Values(row, row + length), Values(column, column + length)));
        }
    }
    return product;
}

Values transposed(const Values& matrix, std::size_t columns) {
    const std::size_t rows = matrix.size() / columns;
    Values result(matrix.size());
    for (std::size_t i = 0; i < matrix.size(); ++i) result[i % rows * columns + i / rows] = matrix[i];
    return result;
}

ir::Value determinant(Emitter& emit, const Values& square) {
    if (square.size() == 1) return square[0];
    Values terms(sideOf(square));
    for (std::size_t row = 0; row < terms.size(); ++row) {
        terms[row] = emit.compute(Opcode::FMul, square[row], cofactor(emit, square, 0, row));
    }
    return emit.reduce(Opcode::FAdd, terms);
}

Values inverse(Emitter& emit, const Values& square) {
    const std::size_t side = sideOf(square);
    Values adjugate;
    for (std::size_t i = 0; i < square.size(); ++i) adjugate.push_back(cofactor(emit, square, i % side, i / side));
    return emit.computeEach(Opcode::FDiv, adjugate, {determinant(emit, square)});
}

}  // namespace kiln::lower

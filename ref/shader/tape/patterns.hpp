// The expressions that the machine runs as one instruction: every opcode alone, and then the trees of opcodes that
// are common in shaders. A tree rounds after each operation, exactly as its parts would; it only keeps the values in
// between in machine registers. Both the kernels and the matcher are made from this list.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "ref/shader/ir/opcode.hpp"

namespace kiln::tape {

/// An expression in prefix order. A token is an opcode, or `firstLeaf` plus the number of an operand.
struct Pattern {
    static constexpr int firstLeaf = 200;

    std::array<std::uint8_t, 31> tokens{};
    std::uint8_t size = 0;

    constexpr bool isLeaf(int at) const { return tokens[at] >= firstLeaf; }
    constexpr int leaf(int at) const { return tokens[at] - firstLeaf; }
    constexpr ir::Opcode opcode(int at) const { return static_cast<ir::Opcode>(tokens[at]); }
    constexpr int arity(int at) const { return isLeaf(at) ? 0 : ir::infoOf(opcode(at)).arity; }

    /// Where operand `index` of the opcode at `at` starts.
    constexpr int child(int at, int index) const {
        for (++at; index > 0; ++at) index += arity(at) - 1;
        return at;
    }

    constexpr int leafCount() const { return *std::max_element(tokens.begin(), tokens.end()) - firstLeaf + 1; }

    constexpr int cost() const {
        int total = 0;
        for (int at = 0; at < size; ++at) total += isLeaf(at) ? 0 : ir::infoOf(opcode(at)).cost;
        return total;
    }
};

namespace detail {

using enum ir::Opcode;

constexpr Pattern leaf(int number) { return {{static_cast<std::uint8_t>(Pattern::firstLeaf + number)}, 1}; }

/// Operands past the opcode's arity are ignored.
constexpr Pattern tree(ir::Opcode op, Pattern first, Pattern second = {}, Pattern third = {}, Pattern fourth = {}) {
    Pattern whole{{static_cast<std::uint8_t>(op)}, 1};
    const std::array parts{first, second, third, fourth};
    for (int part = 0; part < ir::infoOf(op).arity; ++part) {
        for (int at = 0; at < parts[part].size; ++at) whole.tokens[whole.size++] = parts[part].tokens[at];
    }
    return whole;
}

inline constexpr Pattern a = leaf(0), b = leaf(1), c = leaf(2), d = leaf(3), e = leaf(4), f = leaf(5);

constexpr Pattern add(Pattern x, Pattern y) { return tree(FAdd, x, y); }
constexpr Pattern sub(Pattern x, Pattern y) { return tree(FSub, x, y); }
constexpr Pattern mul(Pattern x, Pattern y) { return tree(FMul, x, y); }
constexpr Pattern square(Pattern x) { return mul(x, x); }

/// One more step of arithmetic on `inner`, with a new operand.
constexpr std::array<Pattern, 4> arithmeticOn(Pattern inner) {
    const Pattern next = leaf(inner.leafCount());
    return {add(inner, next), sub(inner, next), sub(next, inner), mul(inner, next)};
}

constexpr void listArithmetic(auto list) {
    for (const Pattern& first : {add(a, b), sub(a, b), mul(a, b)}) {
        for (const Pattern& second : arithmeticOn(first)) {
            list(second);
            for (const Pattern& third : arithmeticOn(second)) list(third);
        }
        for (const ir::Opcode op : {FAbs, Fract, Floor, Sin, Cos, Exp, FMin, FMax, Lesser, Greater})
            list(tree(op, first, c));
        list(square(first));
    }
    for (const Pattern& first : {square(a), tree(FAbs, a), tree(Sqrt, a), tree(Fract, a), tree(FAbs, sub(a, b))}) {
        for (const Pattern& second : arithmeticOn(first)) list(second);
    }
    for (const ir::Opcode op : {FMin, FMax}) {
        list(tree(op, c, sub(a, b)));
        list(tree(op, tree(op, a, b), c));
        list(tree(op, c, tree(op, a, b)));
        list(tree(op == FMin ? FMax : FMin, tree(op, a, b), c));
        list(tree(op == FMin ? FMax : FMin, c, tree(op, a, b)));
    }
    list(sub(mul(a, b), mul(c, d)));
    list(add(mul(add(mul(a, b), c), d), e));
    list(add(add(mul(a, b), mul(c, d)), e));
    for (const ir::Opcode op : {Fract, Floor, FAbs}) list(tree(op, add(mul(a, b), c)));
    list(sub(tree(FDiv, tree(FAbs, a), b), c));
    for (const Pattern& x : {a, add(a, b), sub(a, b), mul(a, b), add(mul(a, b), c)}) {
        list(tree(Lesser, tree(Greater, x, leaf(x.leafCount())), leaf(x.leafCount() + 1)));
    }
    list(mul(tree(Greater, a, b), c));
    list(square(tree(Greater, sub(a, b), c)));
}

/// Dot products and distances, as the lowering writes them.
constexpr void listGeometry(auto list) {
    list(add(mul(a, b), mul(c, d)));
    list(add(add(mul(a, b), mul(c, d)), mul(e, f)));
    const Pattern distance2 = add(square(sub(a, b)), square(sub(c, d)));
    for (const Pattern& squared : {add(square(a), square(b)), add(add(square(a), square(b)), square(c)), distance2,
                                   add(distance2, square(sub(e, f)))}) {
        list(squared);
        list(tree(Sqrt, squared));
        if (squared.leafCount() < 6) list(sub(tree(Sqrt, squared), leaf(squared.leafCount())));
    }
    // The distances to a box and to a sphere about a point on the diagonal.
    const auto lengthOf = [](Pattern x, Pattern y, Pattern z) {
        return tree(Sqrt, add(add(square(x), square(y)), square(z)));
    };
    list(lengthOf(tree(Greater, a, d), tree(Greater, b, d), tree(Greater, c, d)));
    list(sub(lengthOf(sub(a, d), sub(b, d), sub(c, d)), e));
}

constexpr void listShaping(auto list) {
    const Pattern ramp = tree(Hermite, mul(sub(a, b), c));
    for (const Pattern& pattern : {ramp, mul(ramp, d), sub(d, ramp), tree(Hermite, mul(a, b))}) list(pattern);
    // mod by a power of two, and the cubic and quintic fades of noise.
    const Pattern modulo = sub(a, mul(tree(Floor, mul(a, b)), c));
    list(modulo);
    list(sub(modulo, d));
    list(sub(add(mul(a, b), c), mul(tree(Floor, mul(add(mul(a, b), c), d)), e)));
    list(mul(square(a), sub(b, mul(a, c))));
    list(mul(mul(square(a), a), add(mul(a, sub(mul(a, b), c)), d)));
    list(tree(Mix, tree(Mix, a, b, c), tree(Mix, d, e, c), f));
    list(add(mul(tree(Mix, a, b, c), d), e));
    for (const ir::Opcode wave : {Sin, Cos}) {
        list(tree(wave, mul(add(a, b), c)));
        list(add(mul(tree(wave, a), b), c));
        list(add(mul(tree(wave, mul(add(a, b), c)), d), e));
    }
}

constexpr void listIntegers(auto list) {
    for (const ir::Opcode inner : {IAdd, IMul, Xor}) {
        for (const ir::Opcode outer : {IAdd, IMul, Xor}) list(tree(outer, tree(inner, a, b), c));
    }
    const Pattern xorShift = tree(Xor, a, tree(UShiftRight, a, b));
    list(xorShift);
    list(tree(IMul, xorShift, c));
    list(mul(tree(IntToFloat, tree(UShiftRight, a, b)), c));
    list(mul(tree(IntToFloat, tree(UShiftRight, xorShift, c)), d));
    list(mul(tree(UintToFloat, a), b));
    list(tree(SModMask, tree(IAdd, a, b), c));
    list(tree(FloatToInt, tree(Floor, a)));
    list(tree(FloatToInt, tree(Trunc, a)));
}

constexpr void listMasks(auto list) {
    list(tree(Select, tree(FLess, a, b), c, d));
    // The ends of loops: go on unless one of two tests says otherwise.
    for (const Pattern& stop : {a, tree(FLess, a, b), tree(Or, tree(FLess, a, b), tree(FLess, c, d))}) {
        list(tree(And, tree(Not, stop), leaf(stop.leafCount())));
    }
    for (const ir::Opcode op : {And, Or}) {
        list(tree(op, tree(FLess, a, b), c));
        list(tree(op, tree(FLess, a, b), tree(FLess, c, d)));
    }
}

constexpr void listPatterns(auto list) {
    for (int op = 0; op < ir::opcodeCount; ++op) list(tree(static_cast<ir::Opcode>(op), a, b, c, d));
    listArithmetic(list);
    listGeometry(list);
    listShaping(list);
    listIntegers(list);
    listMasks(list);
}

}  // namespace detail

inline constexpr int patternCount = [] {
    int count = 0;
    detail::listPatterns([&](const Pattern&) { ++count; });
    return count;
}();

/// The index of an opcode alone is its own number.
inline constexpr auto patterns = [] {
    std::array<Pattern, patternCount> all{};
    int count = 0;
    detail::listPatterns([&](const Pattern& pattern) { all[count++] = pattern; });
    return all;
}();

}  // namespace kiln::tape

// The operations of opcodes.inc by name, with their meaning for one lane.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace kiln::ir {

enum class Opcode : std::uint8_t {
#define KILN_OPCODE(name, cost, parameters, expression) name,
#include "ref/shader/ir/opcodes.inc"
#undef KILN_OPCODE
};

struct OpcodeInfo {
    std::string_view name;
    int cost;
    int arity;
};

namespace detail {
struct Floats;
struct Words;
struct Mask;
template <class Signature>
inline constexpr int arityOf = 0;
template <class... Parameters>
inline constexpr int arityOf<void(Parameters...)> = sizeof...(Parameters);

inline constexpr std::array opcodeTable{
// NOLINTNEXTLINE(bugprone-macro-parentheses): the parameters bring their own.
#define KILN_OPCODE(name, cost, parameters, expression) OpcodeInfo{#name, cost, arityOf<void parameters>},
#include "ref/shader/ir/opcodes.inc"
#undef KILN_OPCODE
};
}  // namespace detail

inline constexpr int opcodeCount = detail::opcodeTable.size();
inline constexpr int maxArity = 4;
inline constexpr std::uint32_t trueBits = ~0U;

constexpr const OpcodeInfo& infoOf(Opcode op) { return detail::opcodeTable[static_cast<int>(op)]; }

/// Whether swapping the operands changes nothing but the bits of a NaN, which no result depends on.
constexpr bool isCommutative(Opcode op) {
    using enum Opcode;
    return op == FAdd || op == FMul || op == FEqual || op == IAdd || op == IMul || op == IEqual || op == And ||
           op == Or || op == Xor;
}

using OperandBits = std::array<std::uint32_t, maxArity>;

/// The result for one lane. Operands past the opcode's arity are ignored.
std::uint32_t evaluate(Opcode op, const OperandBits& operands);

}  // namespace kiln::ir

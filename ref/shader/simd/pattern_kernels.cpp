// One kernel for each of tape::patterns, which is all of the arithmetic.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ref/shader/simd/pattern_kernels.cpp"
#include <hwy/foreach_target.h>

#include "ref/shader/simd/rows-inl.hpp"
#include "ref/shader/tape/patterns.hpp"

HWY_BEFORE_NAMESPACE();
namespace kiln::HWY_NAMESPACE {

#include "ref/shader/ir/opcode_functions.inc"

namespace pairs {
#include "ref/shader/ir/opcode_functions.inc"
}  // namespace pairs

namespace {

/// A short expression is unrolled over its row. A long one hides the cost of its loop, and is bound by latency.
template <int P>
constexpr bool runsInPairs = tape::patterns[P].cost() >= 7 && laneCount > 1;

template <int Index, class Lanes, class... Rest>
KILN_LANES Lanes nthOf(Lanes first, Rest... rest) {
    if constexpr (Index == 0) {
        return first;
    } else {
        return nthOf<Index - 1>(rest...);
    }
}

/// The value of the subtree that starts at token `At` of pattern `P`.
template <int P, int At = 0, class Children = std::make_integer_sequence<int, tape::patterns[P].arity(At)>>
struct Subtree;

template <int P, int At, int... Child>
struct Subtree<P, At, std::integer_sequence<int, Child...>> {
    template <class... Leaves>
    KILN_LANES auto operator()(Leaves... leaves) const {
        if constexpr (sizeof...(Child) == 0) {
            return nthOf<tape::patterns[P].leaf(At)>(leaves...);
        } else {
            constexpr ir::Opcode op = tape::patterns[P].opcode(At);
            return std::conditional_t<runsInPairs<P>, pairs::Operation<op>, Operation<op>>::apply(
                Subtree<P, tape::patterns[P].child(At, Child)>()(leaves...)...);
        }
    }
};

template <int P, class Leaves = std::make_integer_sequence<int, tape::patterns[P].leafCount()>>
struct PatternKernel;

template <int P, int... Leaf>
struct PatternKernel<P, std::integer_sequence<int, Leaf...>> {
    KILN_KERNEL static const Instruction* run(const Instruction* instruction, Machine& machine) {
        const int rows = machine.spaces[instruction->space].rows;
        if constexpr (P == static_cast<int>(ir::Opcode::Select)) {
            // The side that is not taken may have been skipped, and must not make the result vary.
            if (const Register mask = instruction->operands[0]; isUniform(machine, mask)) {
                const Register taken = instruction->operands[*machine.lanesOf(mask) != 0 ? 1 : 2];
                if (taken != instruction->result) copyRegister(machine, rows, instruction->result, taken);
                return instruction + 1;
            }
        }
        mapRegisters<runsInPairs<P>>(machine, rows, instruction->result, Subtree<P>(), instruction->operands[Leaf]...);
        return instruction + 1;
    }
};

template <int... P>
constexpr std::array<simd::KernelFunction, sizeof...(P)> kernelsOf(std::integer_sequence<int, P...> /*patterns*/) {
    return {&PatternKernel<P>::run...};
}

void listPattern(std::span<simd::KernelFunction> table) {
    static constexpr auto kernels = kernelsOf(std::make_integer_sequence<int, tape::patternCount>());
    std::copy(kernels.begin(), kernels.end(), table.begin() + simd::indexOf(tape::Kernel::firstPattern));
}

}  // namespace
}  // namespace kiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln {

HWY_EXPORT(listPattern);

void simd::listPatternKernels(std::span<KernelFunction> table) { HWY_DYNAMIC_DISPATCH(listPattern)(table); }

}  // namespace kiln
#endif

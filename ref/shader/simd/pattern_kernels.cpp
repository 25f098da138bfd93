// One kernel for each of tape::patterns, which is all of the arithmetic.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ref/shader/simd/pattern_kernels.cpp"
#include <hwy/foreach_target.h>

#include "ref/shader/simd/rows-inl.hpp"
#include "ref/shader/tape/patterns.hpp"

HWY_BEFORE_NAMESPACE();
namespace kiln::HWY_NAMESPACE {
namespace {

#include "ref/shader/ir/opcode_functions.inc"

template <int Index, class... Rest>
KILN_LANES Words nthOf(Words first, Rest... rest) {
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
    KILN_LANES Words operator()(Leaves... leaves) const {
        if constexpr (sizeof...(Child) == 0) {
            return nthOf<tape::patterns[P].leaf(At)>(leaves...);
        } else {
            return Operation<tape::patterns[P].opcode(At)>::apply(
                Subtree<P, tape::patterns[P].child(At, Child)>()(leaves...)...);
        }
    }
};

template <int P, class Leaves = std::make_integer_sequence<int, tape::patterns[P].leafCount()>>
struct PatternKernel;

template <int P, int... Leaf>
struct PatternKernel<P, std::integer_sequence<int, Leaf...>> {
    HWY_FLATTEN static const Instruction* run(const Instruction* instruction, Machine& machine) {
        // A long expression hides the cost of its loop, so it is not worth the code to unroll it.
        constexpr bool unrolled = tape::patterns[P].cost() < 8;
        mapRegisters<unrolled>(machine, machine.spaces[instruction->space].rows, instruction->result, Subtree<P>(),
                               instruction->operands[Leaf]...);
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

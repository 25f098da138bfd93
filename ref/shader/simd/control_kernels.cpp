// The kernels that choose the next instruction: skips, and loops that pack their live lanes together.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ref/shader/simd/control_kernels.cpp"
#include <hwy/foreach_target.h>

#include "ref/base/limits.hpp"
#include "ref/shader/simd/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kiln::HWY_NAMESPACE {
namespace {

const Instruction* stop(const Instruction* /*instruction*/, Machine& /*machine*/) { return nullptr; }

template <bool Side>
const Instruction* skipUnless(const Instruction* instruction, Machine& machine) {
    const Register mask = instruction->operands[0];
    const std::uint32_t* lanes = machine.lanesOf(mask);
    for (int row = machine.storedRows(mask, machine.spaces[instruction->space].rows); row > 0;
         --row, lanes += blockLanes) {
        Words wanted = 0U;
        forEachVector([&](int lane) { wanted = wanted | (Side ? loadWords(lanes + lane) : ~loadWords(lanes + lane)); });
        if (anyOf(maskOf(wanted))) return instruction + 1;
    }
    return &machine.tape->instructions[instruction->detail];
}

/// The lanes that are true in both masks.
KILN_LANES int countBoth(const Machine& machine, int rows, Register a, Register b) {
    const bool varies = (machine.strides[a] | machine.strides[b]) != 0;
    Words count = 0U;
    for (int row = varies ? rows : 1; row-- > 0;) {
        const std::uint32_t* first = machine.rowOf(a, row);
        const std::uint32_t* second = machine.rowOf(b, row);
        Words inRow = 0U;
        forEachVector([&](int lane) { inRow = inRow + (loadWords(first + lane) & loadWords(second + lane)); });
        count = count - inRow;
    }
    return static_cast<int>(hn::GetLane(hn::SumOfLanes(WordTag(), count.raw))) * (varies ? 1 : rows);
}

/// Moves the results of the lanes that have left to their places outside the loop. Other lanes will do so later.
void retire(Machine& machine, const tape::Loop& loop) {
    const simd::SpaceState& space = machine.spaces[loop.space];
    const std::uint32_t* homes = machine.lanesOf(loop.home);
    for (const tape::Loop::Result& result : loop.results) {
        if (!space.loop.isCompacted) {
            copyRegister(machine, space.rows, result.target, result.kept);
            continue;
        }
        std::uint32_t* target = machine.lanesOf(result.target);
        const std::uint32_t* kept = machine.lanesOf(result.kept);
        const int lanes = space.loop.lanes;
        for (int lane = 0; lane < lanes; ++lane) target[homes[lane]] = kept[lane];
    }
}

/// Stores every row of a register.
void widen(Machine& machine, int rows, Register name) {
    if (machine.strides[name] != 0) return;
    for (int row = 1; row < rows; ++row) machine.blocks[name + row] = machine.blocks[name];
    machine.strides[name] = blockLanes;
}

void compress(Machine& machine, int rows, Register name, const std::uint32_t* active) {
    if (machine.strides[name] == 0 && isUniformBlock(machine.lanesOf(name))) return;
    widen(machine, rows, name);
    std::uint32_t* lanes = machine.lanesOf(name);
    std::uint32_t* packed = lanes;
    for (int lane = 0; lane < rows * blockLanes; lane += laneCount) {
        const auto stays = hn::MaskFromVec(loadWords(active + lane).raw);
        storeWords(hn::Compress(loadWords(lanes + lane).raw, stays), packed);
        packed += hn::CountTrue(WordTag(), stays);
    }
}

/// Packs the live lanes into as few rows as hold them, once that saves enough to pay for itself.
void compactIfSparse(Machine& machine, const tape::Loop& loop) {
    simd::SpaceState& space = machine.spaces[loop.space];
    const int rows = space.rows;
    const int live = space.loop.live;
    const int packedRows = (live + blockLanes - 1) / blockLanes;
    if (!loop.mayCompact || 3 * packedRows > 2 * rows) return;

    retire(machine, loop);
    if (!space.loop.isCompacted) {
        for (const tape::Loop::Result& result : loop.results) {
            widen(machine, rows, result.target);
            widen(machine, rows, result.kept);
        }
        for (int lane = 0; lane < rows * blockLanes; lane += laneCount)
            storeWords(countingFrom(lane), machine.lanesOf(loop.home) + lane);
        machine.strides[loop.home] = blockLanes;
    }
    widen(machine, rows, loop.active);
    std::uint32_t* active = machine.lanesOf(loop.active);
    compress(machine, rows, loop.home, active);
    for (const tape::Loop::Carried& carried : loop.carried) compress(machine, rows, carried.target, active);
    for (int lane = 0; lane < packedRows * blockLanes; lane += laneCount) {
        storeWords(wordsOf(lessSigned(countingFrom(lane), static_cast<std::uint32_t>(live))), active + lane);
    }
    space.rows = packedRows;
    space.loop = {.lanes = live, .live = live, .isCompacted = true};
}

const Instruction* enterLoop(const Instruction* instruction, Machine& machine) {
    const tape::Loop& loop = machine.tape->loops[instruction->detail];
    simd::SpaceState& space = machine.spaces[loop.space];
    space.rows = machine.parentRows(loop.space);
    space.loop = {.live = countBoth(machine, space.rows, loop.entry, loop.entry)};
    if (space.loop.live == 0) return &machine.tape->instructions[loop.after];

    copyRegister(machine, space.rows, loop.active, loop.entry);
    for (const tape::Loop::Carried& carried : loop.carried)
        copyRegister(machine, space.rows, carried.target, carried.first);
    for (const tape::Loop::Result& result : loop.results) machine.strides[result.kept] = 0;
    compactIfSparse(machine, loop);
    return instruction + 1;
}

/// Lanes that have left go on computing, and nothing reads what they compute.
const Instruction* repeatLoop(const Instruction* instruction, Machine& machine) {
    const tape::Loop& loop = machine.tape->loops[instruction->detail];
    machine.steps += loop.stepsPerIteration;
    if (machine.steps > limits::shaderSteps) return nullptr;

    simd::SpaceState& space = machine.spaces[loop.space];
    const int live = countBoth(machine, space.rows, loop.active, loop.again);
    if (std::exchange(space.loop.live, live) != live) {
        const auto keep = [](Words active, Words value, Words kept) { return choose(maskOf(active), value, kept); };
        for (const tape::Loop::Result& result : loop.results) {
            mapRegisters(machine, space.rows, result.kept, keep, loop.active, result.value, result.kept);
        }
        if (live == 0) {
            retire(machine, loop);
            return instruction + 1;
        }
        mapRegisters(
            machine, space.rows, loop.active, [](Words a, Words b) { return a & b; }, loop.active, loop.again);
    }
    for (const tape::Loop::Carried& carried : loop.carried) {
        if (carried.next != carried.target) copyRegister(machine, space.rows, carried.target, carried.next);
    }
    compactIfSparse(machine, loop);
    return &machine.tape->instructions[loop.body];
}

void listControl(std::span<simd::KernelFunction> table) {
    using tape::Kernel;
    table[simd::indexOf(Kernel::stop)] = stop;
    table[simd::indexOf(Kernel::skipUnlessTrue)] = skipUnless<true>;
    table[simd::indexOf(Kernel::skipUnlessFalse)] = skipUnless<false>;
    table[simd::indexOf(Kernel::enterLoop)] = enterLoop;
    table[simd::indexOf(Kernel::repeatLoop)] = repeatLoop;
}

}  // namespace
}  // namespace kiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln {

HWY_EXPORT(listControl);

void simd::listControlKernels(std::span<KernelFunction> table) { HWY_DYNAMIC_DISPATCH(listControl)(table); }

}  // namespace kiln
#endif

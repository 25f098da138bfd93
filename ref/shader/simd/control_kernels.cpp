// The kernels that choose the next instruction: skips, and loops that pack their live lanes together.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ref/shader/simd/control_kernels.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <bit>
#include <utility>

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
    machine.strideOf(mask) = 0;
    return &machine.tape->instructions[instruction->detail];
}

constexpr int wordLanes = 64;
constexpr int batchLanes = tape::batchRows * blockLanes;

/// A bit for each lane of a batch.
using LaneSet = std::array<std::uint64_t, batchLanes / wordLanes>;

/// Those of the first `count` lanes in which a mask is false.
KILN_LANES LaneSet falseLanes(const Machine& machine, Register mask, int count) {
    LaneSet set{};
    const std::uint32_t* row = machine.lanesOf(mask);
    for (int first = 0; first < count; first += blockLanes, row += machine.strideOf(mask)) {
        std::uint32_t trueBits = 0;
        forEachVector([&](int lane) {
            std::array<std::uint8_t, 8> bytes{};
            hn::StoreMaskBits(FloatTag(), maskOf(loadWords(row + lane)).raw, bytes.data());
            trueBits |= static_cast<std::uint32_t>(bytes[0] | bytes[1] << 8) << lane;
        });
        set[first / wordLanes] |= std::uint64_t{~trueBits} << first % wordLanes;
    }
    if (count % wordLanes != 0) set[count / wordLanes] &= ~(~std::uint64_t{0} << count % wordLanes);
    return set;
}

struct LaneList {
    std::array<std::uint16_t, batchLanes> lanes;
    int size = 0;

    KILN_LANES void append(int word, std::uint64_t bits) {
        for (; bits != 0; bits &= bits - 1) lanes[size++] = word * wordLanes + std::countr_zero(bits);
    }
};

/// Stores every row of a register.
void widen(Machine& machine, int rows, Register name) {
    if (std::exchange(machine.strideOf(name), blockLanes) != 0) return;
    std::uint32_t* lanes = machine.lanesOf(name);
    for (std::ptrdiff_t row = 1; row < rows; ++row) std::copy_n(lanes, blockLanes, lanes + row * blockLanes);
}

void startCompacting(Machine& machine, const tape::Loop& loop) {
    simd::SpaceState& space = machine.spaces[loop.space];
    if (std::exchange(space.loop.isCompacted, true)) return;
    for (int lane = 0; lane < space.loop.live; lane += laneCount) {
        storeWords(countingFrom(lane), machine.lanesOf(loop.home) + lane);
    }
    machine.strideOf(loop.home) = blockLanes;
    // So that lanes which never enter hold a harmless zero.
    for (const tape::Loop::Result& result : loop.results) widen(machine, space.rows, result.target);
}

/// Fills the places of the lanes that leave with the last of those that stay. So a lane costs one move for each of
/// the loop's variables when it leaves, and nothing afterwards.
void dropLanes(Machine& machine, const tape::Loop& loop, const LaneSet& leaving, const LaneList& holes) {
    simd::SpaceState& space = machine.spaces[loop.space];
    const int live = space.loop.live - holes.size;
    const auto moves =
        std::lower_bound(holes.lanes.begin(), holes.lanes.begin() + holes.size, live) - holes.lanes.begin();
    LaneList movers;
    for (int word = live / wordLanes; movers.size < moves; ++word) {
        movers.append(word, ~leaving[word] & ~std::uint64_t{0} << std::max(live - word * wordLanes, 0));
    }
    const auto move = [&](Register name) {
        if (isUniform(machine, name)) return;
        widen(machine, space.rows, name);
        std::uint32_t* lanes = machine.lanesOf(name);
#pragma GCC unroll 2
        for (std::ptrdiff_t i = 0; i < moves; ++i) lanes[holes.lanes[i]] = lanes[movers.lanes[i]];
    };
    move(loop.home);
    for (const tape::Loop::Carried& carried : loop.carried) move(carried.target);

    space.loop.live = live;
    space.rows = (live + blockLanes - 1) / blockLanes;
    widen(machine, space.rows, loop.active);
    const int lastRow = (space.rows - 1) * blockLanes;
    forEachVector([&](int lane) {
        const Mask isLive = lessSigned(countingFrom(lastRow + lane), static_cast<std::uint32_t>(live));
        storeWords(wordsOf(isLive), machine.lanesOf(loop.active) + lastRow + lane);
    });
}

KILN_LANES void listLanes(const LaneSet& set, LaneList& list) {
    for (int word = 0; word < std::ssize(set); ++word) list.append(word, set[word]);
}

KILN_LANES int sizeOf(const LaneSet& set) {
    int size = 0;
    for (const std::uint64_t word : set) size += std::popcount(word);
    return size;
}

const Instruction* enterLoop(const Instruction* instruction, Machine& machine) {
    const tape::Loop& loop = machine.tape->loops[instruction->detail];
    simd::SpaceState& space = machine.spaces[loop.space];
    space.rows = machine.parentRows(loop.space);
    space.loop = {.live = space.rows * blockLanes};
    for (const tape::Loop::Result& result : loop.results) fillRegister(machine, result.target, 0);
    const LaneSet outside = falseLanes(machine, loop.entry, space.loop.live);
    const int outsiders = sizeOf(outside);
    if (outsiders == space.loop.live) return &machine.tape->instructions[loop.after];

    for (const tape::Loop::Carried& carried : loop.carried) {
        copyRegister(machine, space.rows, carried.target, carried.first);
    }
    loop.mayCompact ? fillRegister(machine, loop.active, ir::trueBits)
                    : copyRegister(machine, space.rows, loop.active, loop.entry);
    if (loop.mayCompact && outsiders > 0) {
        LaneList holes;
        listLanes(outside, holes);
        startCompacting(machine, loop);
        dropLanes(machine, loop, outside, holes);
    }
    return instruction + 1;
}

void advanceVariables(Machine& machine, const tape::Loop& loop) {
    for (const tape::Loop::Carried& carried : loop.carried) {
        if (carried.mayTrade) {
            std::swap(machine.registers[carried.target], machine.registers[carried.next]);
        } else if (carried.next != carried.target) {
            copyRegister(machine, machine.spaces[loop.space].rows, carried.target, carried.next);
        }
    }
}

/// Ends an iteration of a loop whose lanes keep their places: those that have left go on computing, unread.
bool repeatsInPlace(Machine& machine, const tape::Loop& loop) {
    const int rows = machine.spaces[loop.space].rows;
    const auto keep = [](Words active, Words value, Words kept) { return choose(maskOf(active), value, kept); };
    for (const tape::Loop::Result& result : loop.results) {
        mapRegisters(machine, rows, result.target, keep, loop.active, result.value, result.target);
    }
    const auto both = [](Words a, Words b) { return a & b; };
    mapRegisters(machine, rows, loop.active, both, loop.active, loop.again);
    advanceVariables(machine, loop);
    return sizeOf(falseLanes(machine, loop.active, rows * blockLanes)) < rows * blockLanes;
}

/// Ends an iteration of a loop whose first `live` lanes are the ones still in it.
bool repeatsCompacted(Machine& machine, const tape::Loop& loop) {
    const simd::SpaceState& space = machine.spaces[loop.space];
    const LaneSet leaving = falseLanes(machine, loop.again, space.loop.live);
    const int leavers = sizeOf(leaving);
    if (leavers == 0) {
        advanceVariables(machine, loop);
        return true;
    }
    if (leavers == space.loop.live && !space.loop.isCompacted) {
        for (const tape::Loop::Result& result : loop.results) {
            copyRegister(machine, space.rows, result.target, result.value);
        }
        return false;
    }

    LaneList holes;
    listLanes(leaving, holes);
    startCompacting(machine, loop);
    const std::uint32_t* homes = machine.lanesOf(loop.home);
    for (const tape::Loop::Result& result : loop.results) {
        std::uint32_t* target = machine.lanesOf(result.target);
        const std::uint32_t* values = machine.lanesOf(result.value);
        const unsigned stored = machine.strideOf(result.value) != 0 ? batchLanes - 1 : blockLanes - 1;
        for (const unsigned lane : std::span(holes.lanes).first(leavers)) target[homes[lane]] = values[lane & stored];
    }
    if (leavers == space.loop.live) return false;
    advanceVariables(machine, loop);
    dropLanes(machine, loop, leaving, holes);
    return true;
}

const Instruction* repeatLoop(const Instruction* instruction, Machine& machine) {
    const tape::Loop& loop = machine.tape->loops[instruction->detail];
    machine.steps += loop.stepsPerIteration;
    if (machine.steps > limits::shaderSteps) return nullptr;
    const bool repeats = loop.mayCompact ? repeatsCompacted(machine, loop) : repeatsInPlace(machine, loop);
    return repeats ? &machine.tape->instructions[loop.body] : instruction + 1;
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

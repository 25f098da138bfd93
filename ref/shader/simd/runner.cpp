#include "ref/shader/simd/runner.hpp"

#include <algorithm>
#include <vector>

#include "ref/base/limits.hpp"
#include "ref/shader/tape/patterns.hpp"

namespace kiln::simd {
namespace {

struct Scratch {
    std::vector<Block> blocks;
    std::vector<std::uint8_t> strides;
    std::vector<SpaceState> spaces;
    std::array<KernelFunction, indexOf(tape::Kernel::firstPattern) + tape::patternCount> kernels{};
};

}  // namespace

Runner::Runner(const tape::Tape& tape, const ir::TextureTable& textures) {
    thread_local Scratch scratch;
    scratch.blocks.resize(std::max<std::size_t>(scratch.blocks.size(), tape.blockCount));
    scratch.spaces.resize(std::max(scratch.spaces.size(), tape.parentSpaces.size()));
    scratch.strides.assign(tape.blockCount, 0);
    for (const auto list : {listPatternKernels, listLaneKernels, listCellKernels, listControlKernels})
        list(scratch.kernels);

    kernels_ = scratch.kernels.data();
    machine_ = {&tape, &textures, scratch.blocks.data(), scratch.strides.data(), scratch.spaces.data()};
    for (const tape::Tape::Constant& constant : tape.constants)
        scratch.blocks[constant.target].lanes.fill(constant.bits);
}

std::uint32_t* Runner::input(ir::Input which, bool isWide) {
    const Register name = machine_.tape->inputs[static_cast<int>(which)];
    if (name == 0) return nullptr;
    machine_.strides[name] = isWide ? blockLanes : 0;
    return machine_.lanesOf(name);
}

void Runner::runPrologue(int rows) {
    machine_.spaces[tape::batchSpace].rows = rows;
    machine_.steps = machine_.tape->unrolledSteps;
    runFrom(0);
    prologueSteps_ = machine_.steps;
}

bool Runner::runFrame() {
    machine_.steps = prologueSteps_;
    if (machine_.steps <= limits::shaderSteps) runFrom(machine_.tape->frameStart);
    return machine_.steps <= limits::shaderSteps;
}

void Runner::runFrom(std::uint32_t index) {
    const KernelFunction* kernels = kernels_;
    const Instruction* next = &machine_.tape->instructions[index];
    while (next != nullptr) next = kernels[indexOf(next->kernel)](next, machine_);
}

}  // namespace kiln::simd

// Holds each arithmetic kernel, on each vector target, to the scalar meaning of its opcodes.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "ref/math/simd.hpp"
#include "ref/shader/simd/machine.hpp"
#include "ref/shader/tape/patterns.hpp"

namespace kiln {
namespace {

constexpr int kernelLanes = tape::batchRows * tape::blockLanes;
using LeafBits = std::array<std::uint32_t, 6>;

/// The values at which instruction sets part ways, as floats and as integers.
std::vector<std::uint32_t> edgeBits() {
    std::vector<std::uint32_t> bits{1, 2, 31, 32, 33, 0x7fffffff, 0x7fc00000, 0x7f800001, 0x7f800000, 0x7f7fffff};
    for (const float value : {0.0F, 0.49999997F, 0.5F, 1.0F, 1.5F, 2.0F, 2.5F, 0x1p-126F, 0x1p23F, 0x1p31F, 0x1p32F}) {
        bits.push_back(std::bit_cast<std::uint32_t>(value));
    }
    for (std::size_t i = bits.size(); i-- > 0;) bits.push_back(bits[i] ^ 0x80000000U);
    return bits;
}

/// Every pair of edge values, then ordinary floats, then any bits.
std::vector<LeafBits> kernelOperands() {
    const std::vector<std::uint32_t> edges = edgeBits();
    std::mt19937 random(1);
    std::vector<LeafBits> all(std::size_t{4} * kernelLanes);
    for (std::size_t lane = 0; lane < all.size(); ++lane) {
        for (std::uint32_t& bits : all[lane]) {
            const float ordinary = static_cast<float>(random() % 20001) / 1000 - 10;
            bits = lane < 2 * kernelLanes   ? edges[random() % edges.size()]
                   : lane < 3 * kernelLanes ? std::bit_cast<std::uint32_t>(ordinary)
                                            : random();
        }
        if (lane < edges.size() * edges.size()) {
            all[lane][0] = edges[lane % edges.size()];
            all[lane][1] = edges[lane / edges.size()];
        }
    }
    return all;
}

std::uint32_t valueOfPattern(const tape::Pattern& pattern, int at, const LeafBits& leaves) {
    if (pattern.isLeaf(at)) return leaves[pattern.leaf(at)];
    ir::OperandBits operands{};
    for (int i = 0; i < pattern.arity(at); ++i) operands[i] = valueOfPattern(pattern, pattern.child(at, i), leaves);
    return ir::evaluate(pattern.opcode(at), operands);
}

std::vector<std::uint32_t> runPatternKernel(int index, std::span<const LeafBits> lanes) {
    std::vector<simd::KernelFunction> kernels(simd::indexOf(tape::Kernel::firstPattern) + tape::patternCount);
    simd::listPatternKernels(kernels);
    std::vector<simd::Block> blocks(std::size_t{7} * tape::batchRows);
    std::array<simd::Storage, 7> registers;
    for (std::size_t name = 0; name < registers.size(); ++name) {
        registers[name] = {reinterpret_cast<std::uint32_t*>(&blocks[name * tape::batchRows]), tape::blockLanes};
    }
    simd::SpaceState space;
    space.rows = tape::batchRows;
    simd::Machine machine{.registers = registers.data(), .spaces = &space};
    tape::Instruction instruction;
    for (int leaf = 0; leaf < 6; ++leaf) {
        instruction.operands[leaf] = leaf + 1;
        std::uint32_t* operand = machine.lanesOf(instruction.operands[leaf]);
        for (const LeafBits& lane : lanes) *operand++ = lane[leaf];
    }
    kernels[simd::indexOf(tape::Kernel::firstPattern) + index](&instruction, machine);
    return {machine.lanesOf(0), machine.lanesOf(0) + kernelLanes};
}

TEST(PatternKernels, GiveTheScalarBitsOnEveryTarget) {
    const auto isNan = [](std::uint32_t bits) { return std::isnan(std::bit_cast<float>(bits)); };
    for (int index = 0; index < tape::patternCount; ++index) {
        const tape::Pattern& pattern = tape::patterns[index];
        static const std::vector<LeafBits> operands = kernelOperands();
        for (std::size_t first = 0; first < operands.size(); first += kernelLanes) {
            std::vector<LeafBits> lanes(&operands[first], &operands[first] + kernelLanes);
            std::vector<std::uint32_t> expected;
            for (LeafBits& lane : lanes) {
                if (index == static_cast<int>(ir::Opcode::Select)) lane[0] = (lane[0] & 1U) * ir::trueBits;
                expected.push_back(valueOfPattern(pattern, 0, lane));
            }
            for (const std::string& target : simdTargets()) {
                selectSimdTarget(target);
                const std::vector<std::uint32_t> actual = runPatternKernel(index, lanes);
                for (int lane = 0; lane < kernelLanes; ++lane) {
                    if (actual[lane] == expected[lane] || (isNan(actual[lane]) && isNan(expected[lane]))) continue;
                    ADD_FAILURE() << "pattern " << index << " (" << ir::infoOf(pattern.opcode(0)).name << ") on "
                                  << target << std::hex << " of " << lanes[lane][0] << ", " << lanes[lane][1] << " is "
                                  << actual[lane] << ", not " << expected[lane];
                    break;
                }
            }
        }
    }
    selectSimdTarget(simdTargets().front());
}

}  // namespace
}  // namespace kiln

#include "ref/shader/lower/sampling.hpp"

namespace kiln::lower {
namespace {

using enum ir::Opcode;
using ir::Value;

/// The two texels on either side of a coordinate, and how far it is towards the second.
struct Taps {
    Value first;
    Value second;
    Value weight;
};

Taps tapsAround(Emitter& emit, Value coordinate, Value size) {
    const Value half = emit.number(0.5F);
    const Value one = emit.constant(1);
    const Value inTile = emit.compute(Fract, coordinate);
    const Value position = emit.compute(FSub, emit.compute(FMul, inTile, emit.compute(IntToFloat, size)), half);
    const Value before = emit.compute(FloatToInt, emit.compute(Floor, position));
    const Value after = emit.compute(IAdd, before, one);
    const Value last = emit.compute(ISub, size, one);
    return {emit.compute(Select, emit.compute(SLess, before, 0), last, before),
            emit.compute(Select, emit.compute(SLess, last, after), 0, after), emit.compute(Fract, position)};
}

}  // namespace

Values sampleTexture(Emitter& emit, Value texture, const Values& uv, const Values& offset) {
    const Values size = textureSize(emit, texture);
    Values at = uv;
    if (!offset.empty()) {
        const Values texels = emit.computeEach(IntToFloat, offset);
        at = emit.computeEach(FAdd, uv, emit.computeEach(FDiv, texels, emit.computeEach(IntToFloat, size)));
    }
    const Taps across = tapsAround(emit, at[0], size[0]);
    const Taps up = tapsAround(emit, at[1], size[1]);
    const auto sampleRow = [&](Value row) {
        const Values left = fetchTexel(emit, texture, across.first, row);
        return emit.computeEach(Mix, left, fetchTexel(emit, texture, across.second, row), {across.weight});
    };
    const Values below = sampleRow(up.first);
    return emit.computeEach(Mix, below, sampleRow(up.second), {up.weight});
}

Values fetchTexel(Emitter& emit, Value texture, Value column, Value row) {
    const Value word = emit.query(ir::StatementKind::texel, texture, column, row);
    return emit.computeEach(ByteToFloat, {word}, {0, emit.constant(8), emit.constant(16), emit.constant(24)});
}

Values textureSize(Emitter& emit, Value texture) {
    return {emit.query(ir::StatementKind::textureWidth, texture),
            emit.query(ir::StatementKind::textureHeight, texture)};
}

}  // namespace kiln::lower

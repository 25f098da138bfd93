#include "ref/bake/bands.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <memory>
#include <vector>

#include "ref/base/parallel.hpp"
#include "ref/image/scratch.hpp"

namespace kiln {
namespace {

int bandCount(const Sequence& sequence) { return (sequence.height + bandRows - 1) / bandRows; }

void visitWholeFrame(const Sequence& sequence, Renderer& renderer, int index, const BandVisitor& visit) {
    Image frame = renderer.frame(index);
    assert(frame.width() == sequence.width && frame.height() == sequence.height);
    parallelFor(bandCount(sequence), [&](int band) {
        const int top = band * bandRows;
        visit(index, top,
              std::array{frame.view().part(0, top, frame.width(), std::min(bandRows, frame.height() - top))});
    });
}

}  // namespace

void forEachBand(const Sequence& sequence, Renderer& renderer, int firstFrame, int frameCount,
                 const BandVisitor& visit) {
    if (!renderer.drawsBands()) {
        for (int index = 0; index < frameCount; ++index) visitWholeFrame(sequence, renderer, firstFrame + index, visit);
        return;
    }
    const int bands = bandCount(sequence);
    const int batches = (frameCount + bandFrames - 1) / bandFrames;
    parallelFor(bands * batches, [&](int unit) {
        const int batch = unit / bands;
        const int first = frameCount * batch / batches;
        const int count = frameCount * (batch + 1) / batches - first;
        const int top = unit % bands * bandRows;
        const int rows = std::min(bandRows, sequence.height - top);

        const ScratchImage scratch(sequence.width, rows * count);
        std::vector<ImageView> targets(count);
        for (int index = 0; index < count; ++index)
            targets[index] = scratch.view().part(0, index * rows, sequence.width, rows);
        renderer.band(firstFrame + first, top, targets);
        visit(firstFrame + first, top, targets);
    });
}

}  // namespace kiln

#include "ref/bake/shelves.hpp"

#include "ref/bake/bands.hpp"

namespace kiln {
namespace {

/// A group's first shelf streams to its file, and the others wait, compressed. This bounds them even as noise.
constexpr std::int64_t waitingShelfBytes = std::int64_t{64} << 20;

int framesOn(std::span<const Shelf> shelves) {
    return shelves.back().firstFrame() + shelves.back().frameCount() - shelves.front().firstFrame();
}

bool canJoin(std::span<const Shelf> group, const Shelf& shelf) {
    const std::int64_t shelfBytes = std::int64_t{4} * group.front().grid().width() * shelf.grid().cellHeight();
    return framesOn(group) + shelf.frameCount() <= bandFrames && shelfBytes * std::ssize(group) <= waitingShelfBytes;
}

std::vector<Slice> sliceCell(const Sequence& sequence, int gutter) {
    std::vector<Slice> slices;
    int top = 0;
    const auto add = [&](int rows, int frameTop, Slice::Kind kind) {
        for (int done = 0; done < rows; done += bandRows) {
            const int step = kind == Slice::repeatedEdge ? 0 : done;
            slices.push_back({top + done, std::min(bandRows, rows - done), frameTop + step, kind});
        }
        top += rows;
    };
    const Slice::Kind gutterKind = sequence.wraps ? Slice::wrappedGutter : Slice::repeatedEdge;
    add(gutter, sequence.wraps ? sequence.height - gutter : 0, gutterKind);
    add(sequence.height, 0, Slice::frame);
    add(gutter, sequence.wraps ? 0 : sequence.height - 1, gutterKind);
    return slices;
}

void fillSideGutters(std::span<Rgba> cellRow, int gutter, bool wraps) {
    const std::span<const Rgba> frame = cellRow.subspan(gutter, cellRow.size() - std::size_t{2} * gutter);
    if (wraps) {
        std::ranges::copy(frame.last(gutter), cellRow.begin());
        std::ranges::copy(frame.first(gutter), cellRow.last(gutter).begin());
    } else {
        std::ranges::fill(cellRow.first(gutter), frame.front());
        std::ranges::fill(cellRow.last(gutter), frame.back());
    }
}

/// Fills what the renderer does not: the gutters beside each frame, and the spare cells.
void completeRow(std::span<Rgba> row, const Shelf& shelf, bool wraps) {
    const std::size_t cellWidth = shelf.grid().cellWidth();
    for (int cell = 0; cell < shelf.frameCount(); ++cell) {
        fillSideGutters(row.subspan(cell * cellWidth, cellWidth), shelf.grid().gutter, wraps);
    }
    std::ranges::fill(row.subspan(shelf.frameCount() * cellWidth), Rgba{});
}

}  // namespace

std::vector<std::vector<Shelf>> groupShelves(std::span<const Page> pages, const Renderer& renderer) {
    std::vector<std::vector<Shelf>> groups;
    for (const Page& page : pages) {
        for (int row = 0; row < page.grid.rows; ++row) {
            const Shelf shelf{&page, row};
            if (groups.empty() || !renderer.drawsBands() || !canJoin(groups.back(), shelf)) groups.emplace_back();
            groups.back().push_back(shelf);
        }
    }
    return groups;
}

ShelfPainter::ShelfPainter(const Sequence& sequence, Renderer& renderer, std::span<const Shelf> shelves)
    : sequence_(sequence),
      renderer_(renderer),
      shelves_(shelves),
      frameCount_(framesOn(shelves)),
      slices_(sliceCell(sequence, shelves.front().grid().gutter)),
      hasher_(sequence.width, sequence.height, frameCount_) {
    if (renderer.drawsBands()) return;
    for (int index = 0; index < frameCount_; ++index)
        wholeFrames_.push_back(renderer.frame(shelves.front().firstFrame() + index));
}

void ShelfPainter::paint(const Slice& slice, std::span<const ImageView> targets) {
    const int drawnRows = slice.kind == Slice::repeatedEdge ? 1 : slice.rows;
    std::vector<ImageView> frames;
    for (std::size_t index = 0; index < shelves_.size(); ++index) {
        for (int cell = 0; cell < shelves_[index].frameCount(); ++cell) {
            frames.push_back(targets[index].part(shelves_[index].grid().left(cell), 0, sequence_.width, drawnRows));
        }
    }
    drawRows(slice.frameTop, frames);
    if (slice.kind == Slice::frame) {
        for (int index = 0; index < frameCount_; ++index) hasher_.add(index, slice.frameTop, frames[index]);
    }
    for (std::size_t index = 0; index < shelves_.size(); ++index) {
        const ImageView target = targets[index];
        for (int y = 0; y < drawnRows; ++y) completeRow(target.row(y), shelves_[index], sequence_.wraps);
        for (int y = drawnRows; y < slice.rows; ++y) std::ranges::copy(target.row(0), target.row(y).begin());
    }
}

std::int64_t ShelfPainter::pixelsIn(const Slice& slice) const {
    return slice.kind == Slice::frame ? std::int64_t{sequence_.width} * slice.rows * frameCount_ : 0;
}

void ShelfPainter::drawRows(int top, std::span<const ImageView> frames) const {
    if (wholeFrames_.empty()) return renderer_.band(shelves_.front().firstFrame(), top, frames);
    for (int index = 0; index < frameCount_; ++index) {
        copyPixels(wholeFrames_[index].view().part(0, top, sequence_.width, frames[index].height), frames[index]);
    }
}

}  // namespace kiln

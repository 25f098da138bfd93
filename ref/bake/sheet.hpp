// A sheet holds frames in a grid, row by row from the top left. Spare cells are transparent.
#pragma once

#include <span>
#include <vector>

#include "ref/bake/sequence.hpp"
#include "ref/image/image.hpp"

namespace kiln {

struct SheetGrid {
    int frameWidth = 0;
    int frameHeight = 0;
    int frameCount = 1;
    int columns = 1;
    int rows = 1;
    /// Pixels on each of a frame's four sides that belong to its cell.
    int gutter = 0;

    int cellWidth() const { return frameWidth + 2 * gutter; }
    int cellHeight() const { return frameHeight + 2 * gutter; }
    int width() const { return columns * cellWidth(); }
    int height() const { return rows * cellHeight(); }
    /// The corner of a frame, inside its gutter.
    int left(int frame) const { return frame % columns * cellWidth() + gutter; }
    int top(int frame) const { return frame / columns * cellHeight() + gutter; }

    template <class Pixel>
    BasicImageView<Pixel> frameIn(BasicImageView<Pixel> sheet, int frame) const {
        return sheet.part(left(frame), top(frame), frameWidth, frameHeight);
    }

    bool operator==(const SheetGrid&) const = default;
};

/// `columns = ceil(sqrt(N))` and `rows = ceil(N / columns)`.
SheetGrid sheetGrid(int frameWidth, int frameHeight, int frameCount, int gutter = 0);

inline SheetGrid sheetGrid(const Sequence& sequence, int gutter = 0) {
    return sheetGrid(sequence.width, sequence.height, sequence.frameCount, gutter);
}

/// Every frame, in memory.
std::vector<Image> renderFrames(const Sequence& sequence, Backend backend = Backend::ref);

/// Every frame, in memory, on `sheetGrid(sequence)`.
Image renderSheet(const Sequence& sequence, Backend backend = Backend::ref);

/// Frames of one size, on their `sheetGrid`.
Image joinFrames(std::span<const Image> frames);

/// Throws InputError when the sheet does not have the grid's size.
void checkSheetSize(ConstImageView sheet, const SheetGrid& grid);

/// Throws as `checkSheetSize` does.
std::vector<Image> splitSheet(ConstImageView sheet, const SheetGrid& grid);

}  // namespace kiln

// One row of pixels that sums the area to the right of directed lines, and turns the sums into coverage.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "ref/raster/outline.hpp"

namespace kiln {

/// Each cell holds the change in covered area from the pixel before it, where a whole pixel is 2^25. Lines arrive in
/// groups from left to right, so only cells under a group are summed and the runs between groups are filled.
class AreaRow {
public:
    AreaRow(int left, int right)
        : left_(Fixed{left} * fixedOne),
          width_(right - left),
          changes_(width_ + sumStep),
          coverage_(width_ + sumStep + fillStep) {}

    /// Says that the next lines lie between these two x, and that none will lie further left.
    void beginGroup(Fixed left, Fixed right) {
        const int first = cellWithin(left, 0);
        if (touchedEnd_ == 0) firstCell_ = summedEnd_ = first;
        if (first > touchedEnd_) sumUpTo(first);
        touchedEnd_ = cellWithin(right, 2);
    }

    /// A line from x = `a` to x = `b` that descends by `height`, which is negative where the inside ends.
    [[gnu::always_inline]] void addLine(Fixed a, Fixed b, Fixed height) {
        const Fixed from = std::min(a, b) - left_;
        const Fixed to = std::max(a, b) - left_;
        const Fixed cell = from >> fixedBits;
        if (cell < 0 || cell + 1 >= width_ || to > (cell + 2) * fixedOne) return addAcrossCells(from, to, height);
        // Whether a short line reaches a second cell is hard to predict, so it is always cut in two.
        const Fixed side = std::min(to, (cell + 1) * fixedOne);
        const Fixed upright = static_cast<Fixed>(from == to);
        const Fixed reached = heightAlong(slopeOf(height, to - from + upright), side - from + upright);
        const Fixed firstLeft = (from + side - 2 * cell * fixedOne) * reached;
        const Fixed secondLeft = (to - side) * (height - reached);
        std::uint32_t* const changes = changes_.data() + cell;
        changes[0] += static_cast<std::uint32_t>(2 * fixedOne * reached - firstLeft);
        changes[1] += static_cast<std::uint32_t>(firstLeft + 2 * fixedOne * (height - reached) - secondLeft);
        changes[2] += static_cast<std::uint32_t>(secondLeft);
    }

    /// The coverage from `firstCell()` on. It is valid until the next row begins.
    std::span<const std::uint8_t> finish() {
        if (touchedEnd_ == 0) return {};
        sumUpTo(touchedEnd_);
        if (area_ != 0) sumUpTo(width_);
        changes_[width_] = 0;
        area_ = touchedEnd_ = 0;
        return {coverage_.data() + firstCell_, coverage_.data() + summedEnd_};
    }

    int firstCell() const { return firstCell_; }

private:
    static constexpr int sumStep = 4;
    static constexpr int fillStep = 64;

    /// The cell `after` cells past the one under x. The first cell stands for all that lies left of the row.
    int cellWithin(Fixed x, int after) const {
        return static_cast<int>(std::min<Fixed>(std::max<Fixed>((x - left_) >> fixedBits, 0) + after, width_));
    }

    void addWithinCell(Fixed cell, Fixed from, Fixed to, Fixed height) {
        const Fixed areaOnLeft = (from + to - 2 * cell * fixedOne) * height;
        changes_[cell] += static_cast<std::uint32_t>(2 * fixedOne * height - areaOnLeft);
        changes_[cell + 1] += static_cast<std::uint32_t>(areaOnLeft);
    }

    static double slopeOf(Fixed height, Fixed run) { return static_cast<double>(height) / static_cast<double>(run); }
    static Fixed heightAlong(double slope, Fixed run) { return std::llrint(slope * static_cast<double>(run)); }

    void addAcrossCells(Fixed from, Fixed to, Fixed height) {
        if (to <= 0) return addWithinCell(0, 0, 0, height);
        const Fixed end = std::min(to, width_ * fixedOne);
        if (from >= width_ * fixedOne) return;
        if (from == to) return addWithinCell(from >> fixedBits, from, to, height);
        // The height at each cell's side comes from the line's own ends, so it is the same wherever the row starts.
        const double slope = slopeOf(height, to - from);
        Fixed x = from;
        Fixed done = 0;
        if (x < 0) {
            x = 0;
            done = heightAlong(slope, -from);
            addWithinCell(0, 0, 0, done);
        }
        for (Fixed cell = x >> fixedBits; x < end; ++cell) {
            const Fixed next = std::min((cell + 1) * fixedOne, end);
            const Fixed reached = heightAlong(slope, next - from);
            addWithinCell(cell, x, next, reached - done);
            x = next;
            done = reached;
        }
    }

    static std::uint8_t toByte(std::uint32_t area) {
        const std::int64_t rounded = (std::int64_t{static_cast<std::int32_t>(area)} * 255 + (1 << 24)) >> 25;
        if (static_cast<std::uint64_t>(rounded) > 255) [[unlikely]]
            return rounded < 0 ? 0 : 255;
        return static_cast<std::uint8_t>(rounded);
    }

    /// Works in whole steps, whose number is easy to predict. Cells past the last group hold nothing yet, and coverage
    /// past `end` is written again or is not handed out.
    [[gnu::always_inline]] void sumUpTo(int end) {
        // Copies, because a store of a byte could change any member as far as the compiler knows.
        std::uint32_t* const changes = changes_.data();
        std::uint8_t* const coverage = coverage_.data();
        const int touchedEnd = touchedEnd_;
        std::uint32_t area = area_;
        int cell = summedEnd_;
        for (; cell < touchedEnd; cell += sumStep) {
#pragma GCC unroll 4
            for (int i = 0; i < sumStep; ++i) {
                area += changes[cell + i];
                coverage[cell + i] = toByte(area);
            }
            std::memset(changes + cell, 0, sumStep * sizeof(*changes));
        }
        const std::uint8_t level = toByte(area);
        do {
            std::memset(coverage + cell, level, fillStep);
            cell += fillStep;
        } while (cell < end);
        area_ = area;
        summedEnd_ = end;
    }

    Fixed left_;
    int width_;
    /// Unsigned so that they may wrap on their way to a sum that fits.
    std::vector<std::uint32_t> changes_;
    std::vector<std::uint8_t> coverage_;
    std::uint32_t area_ = 0;
    int firstCell_ = 0;
    int summedEnd_ = 0;
    /// 0 before the row's first group.
    int touchedEnd_ = 0;
};

}  // namespace kiln

// GoogleTest matchers with which a game's own tests hold an image, of straight alpha, to a golden PNG:
//
//     EXPECT_THAT(frame, kiln::MatchesGolden("golden/images/background/nebula.png"));
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <utility>

#include "golden/compare.hpp"
#include "ref/base/error.hpp"
#include "ref/image/image.hpp"
#include "ref/image/png.hpp"

namespace kiln {

/// Matches an `Image` or a view of one. It never writes the golden. On a mismatch it saves the image and the difference
/// in `testing::TempDir()`, and names them.
class GoldenMatcher {
public:
    using is_gtest_matcher = void;

    GoldenMatcher(std::filesystem::path golden, std::optional<Tolerance> tolerance)
        : golden_(std::move(golden)), tolerance_(std::move(tolerance)) {}

    /// Throws InputError for a golden that cannot be read, so that `Not` cannot make a pass of it.
    bool MatchAndExplain(ConstImageView actual, std::ostream* explanation) const {
        const Image expected = readPng(golden_);
        const Comparison comparison =
            tolerance_ ? compareTolerantly(expected, actual, *tolerance_) : compareExactly(expected, actual);
        if (!comparison.matches() && explanation != nullptr) {
            const Image difference = differenceImage(expected, actual, tolerance_ ? tolerance_->levels : 0);
            *explanation << comparison.message << "; saved " << save("candidate", actual) << " and "
                         << save("difference", difference);
        }
        return comparison.matches();
    }

    void DescribeTo(std::ostream* stream) const {
        *stream << (tolerance_ ? "is close to the golden " : "equals the golden ") << golden_.string();
    }
    void DescribeNegationTo(std::ostream* stream) const { *stream << "differs from the golden " << golden_.string(); }

private:
    std::string save(const std::string& role, ConstImageView image) const {
        std::string file = testing::TempDir() + golden_.stem().string() + "-" + role + ".png";
        writePng(file, image);
        return file;
    }

    std::filesystem::path golden_;
    std::optional<Tolerance> tolerance_;
};

/// Every byte must be equal.
inline GoldenMatcher MatchesGolden(std::filesystem::path golden) { return {std::move(golden), std::nullopt}; }

/// The rules that GL is held to: a few levels, and a few outliers that neither cluster nor line a border.
inline GoldenMatcher IsCloseToGolden(std::filesystem::path golden, Tolerance tolerance = {}) {
    return {std::move(golden), std::move(tolerance)};
}

}  // namespace kiln

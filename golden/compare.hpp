// Comparing two images of straight alpha: exactly, or by the rules that another renderer is held to.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "ref/bake/tolerance.hpp"
#include "ref/image/image.hpp"

namespace kiln {

/// The rule that two images break. Where they break several, it is the first of these.
enum class Mismatch {
    none,
    /// Width or height differ, and no pixel was compared.
    size,
    /// The outliers of a border row or column are too many for that line, and the rest of the image would pass.
    border,
    /// The outliers are too many for the image.
    pixels,
    /// The outliers are few, but they lie together.
    cluster,
};

/// An outlier is a pixel with a channel that is further off than the comparison allows.
struct Comparison {
    Mismatch mismatch = Mismatch::none;
    std::int64_t outliers = 0;
    /// The largest difference in any channel of any judged pixel, outlier or not.
    int levels = 0;
    /// A pixel that shows the mismatch: the worst of the image, the border line or the cluster.
    std::array<int, 2> position{};
    /// What differs, where and by how much. Empty when the images match.
    std::string message{};

    bool matches() const { return mismatch == Mismatch::none; }
};

/// The largest difference in a channel of two pixels, once they are premultiplied.
int visibleDifference(Rgba a, Rgba b);

/// Every byte must be equal, also the colour of transparent pixels.
Comparison compareExactly(ConstImageView expected, ConstImageView actual);

/// After premultiplying, every channel of every pixel must be within `levels`.
Comparison compareWithin(ConstImageView expected, ConstImageView actual, int levels);

/// After premultiplying, a small share of outliers is allowed, unless they gather on a border line or in a cluster.
/// `frame` is handed to `tolerance.excused`.
Comparison compareTolerantly(ConstImageView expected, ConstImageView actual, const Tolerance& tolerance, int frame = 0);

/// An opaque picture that covers both images: `expected` in dim grey, and each outlier from yellow (just past `levels`)
/// to red. Where only one image has pixels it is magenta. With `levels` above 0 both sides are premultiplied first.
Image differenceImage(ConstImageView expected, ConstImageView actual, int levels = 0);

}  // namespace kiln

// Gaussian blur whose time per pixel does not grow with the radius.
//
// A wide Gaussian is smooth enough to be drawn as straight lines between a few of its points. That is a tent filter,
// which is two running sums, followed by taps that are one half-width of the tent apart.
#pragma once

#include <vector>

#include "ref/image/image.hpp"

namespace kiln {

/// The one-dimensional filter for a standard deviation.
struct BlurKernel {
    /// Pixels between taps, and the half-width of the tent. At 1 the tent changes nothing.
    int stride = 1;
    /// The centre's weight, and then that of each pair of taps outwards. All taps together sum to 1.
    std::vector<float> weights{};
};

/// `sigmaPx` is the standard deviation, as in CSS `blur()`, from 0 to `limits::blurPx`.
BlurKernel blurKernel(double sigmaPx);

/// Blurs premultiplied pixels in place. Everything outside the image counts as transparent.
void gaussianBlur(ImageView image, double sigmaPx);

}  // namespace kiln

// The test of whether the border stands out among the lines inside, for probes and for baked frames.
#pragma once

#include <algorithm>
#include <vector>

namespace kiln::seams {

/// How far above the largest inner line the border must be: `ratio + chance / lines` times as large, and `levels`
/// more. Among few lines the border is often the largest by luck.
struct Margin {
    float ratio = 1;
    float chance = 0;
    float levels = 0;
};

/// `inner` is not empty. Where the inner lines differ among themselves, the border may differ more.
inline bool isOutlier(float border, std::vector<float> inner, Margin margin) {
    std::ranges::sort(inner);
    const float largest = inner.back();
    const float median = inner[(inner.size() - 1) / 2];
    const float ratio = margin.ratio + margin.chance / static_cast<float>(inner.size());
    return border > std::max(largest * ratio, largest + 1.5F * (largest - median)) + margin.levels;
}

}  // namespace kiln::seams

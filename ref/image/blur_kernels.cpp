#include <algorithm>

#include "ref/image/blur_lines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ref/image/blur_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kiln::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using BlurFloats = hn::CappedTag<float, blurBundleLines / 4>;
using BlurSums = hn::RebindToSigned<BlurFloats>;
using BlurWords = hn::Rebind<std::uint16_t, BlurFloats>;

/// Step i of `tents` is the tent centred on step `i - stride` of `values`. Its second difference is three values, and
/// the sums are exact, so a result does not depend on where the line starts.
void sumTents(int stride, int length, const std::uint16_t* values, float* tents) {
    const BlurSums sums;
    const auto scale = hn::Set(BlurFloats(), 1.0F / static_cast<float>(stride * stride));
    for (std::size_t line = 0; line < blurBundleLines; line += hn::Lanes(sums)) {
        const auto value = [&](int step) HWY_ATTR {
            if (step < 0 || step >= length) return hn::Zero(sums);
            return hn::PromoteTo(sums, hn::LoadU(BlurWords(), values + step * blurBundleLines + line));
        };
        auto slope = hn::Zero(sums);
        auto tent = hn::Zero(sums);
        for (int step = 0; step < length + 2 * stride; ++step) {
            hn::StoreU(hn::ConvertTo(BlurFloats(), tent) * scale, BlurFloats(), tents + step * blurBundleLines + line);
            slope += value(step) - hn::ShiftLeft<1>(value(step - stride)) + value(step - 2 * stride);
            tent += slope;
        }
    }
}

void blurBundleSteps(const BlurKernel& kernel, int length, std::uint16_t* values, float* tents) {
    const int stride = kernel.stride;
    sumTents(stride, length, values, tents);

    // The first tent is 0, and stands for all that lie outside.
    const auto tentsAt = [&](int step) {
        return step < 0 || step >= length + 2 * stride ? tents : tents + step * blurBundleLines;
    };
    const BlurFloats floats;
    constexpr int vectors = blurBundleLines / static_cast<int>(hn::MaxLanes(floats));
    constexpr int lanes = blurBundleLines / vectors;
    // Steps that are one stride apart share all their taps but one, so they are taken in turn while those are cached.
    for (int phase = 0; phase < stride; ++phase) {
        for (int step = phase; step < length; step += stride) {
            const int centre = step + stride;
            hn::Vec<BlurFloats> totals[vectors];
            for (int i = 0; i < vectors; ++i) {
                totals[i] = hn::LoadU(floats, tentsAt(centre) + i * lanes) * hn::Set(floats, kernel.weights[0]);
            }
            for (int tap = 1; tap < static_cast<int>(kernel.weights.size()); ++tap) {
                const float* before = tentsAt(centre - tap * stride);
                const float* after = tentsAt(centre + tap * stride);
                const auto weight = hn::Set(floats, kernel.weights[tap]);
                for (int i = 0; i < vectors; ++i) {
                    totals[i] +=
                        (hn::LoadU(floats, before + i * lanes) + hn::LoadU(floats, after + i * lanes)) * weight;
                }
            }
            for (int i = 0; i < vectors; ++i) {
                const auto words = hn::DemoteTo(BlurWords(), hn::NearestInt(totals[i]));
                hn::StoreU(words, BlurWords(), values + step * blurBundleLines + i * lanes);
            }
        }
    }
}

}  // namespace
}  // namespace kiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln {

HWY_EXPORT(blurBundleSteps);

void blurBundle(const BlurKernel& kernel, int length, std::uint16_t* values, float* scratch) {
    HWY_DYNAMIC_DISPATCH(blurBundleSteps)(kernel, length, values, scratch);
}

}  // namespace kiln
#endif

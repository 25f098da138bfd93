#include "ref/image/blur.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <memory>

#include "ref/base/limits.hpp"
#include "ref/base/parallel.hpp"
#include "ref/image/blur_lines.hpp"
#include "ref/math/elementary.hpp"

namespace kiln {
namespace {

/// The stride is the most that leaves this many taps to a standard deviation.
constexpr double tapsPerSigma = 1.5;
/// Beyond it lies 0.05% of the weight.
constexpr double reachInSigmas = 3.5;

static_assert(65535 * (limits::blurPx / tapsPerSigma) * (limits::blurPx / tapsPerSigma) < 0x1p31, "a tent fits an int");

/// A pixel between the passes: each channel has 8 bits after the point.
using FinePixel = std::array<std::uint16_t, 4>;
constexpr int bundlePixels = blurBundleLines / 4;

FinePixel refined(Rgba pixel) {
    const auto fine = [](int channel) { return static_cast<std::uint16_t>(channel << 8); };
    return {fine(pixel.r), fine(pixel.g), fine(pixel.b), fine(pixel.a)};
}

Rgba coarsened(const FinePixel& pixel) {
    const auto coarse = [](int channel) { return static_cast<std::uint8_t>((channel + 128) >> 8); };
    return {coarse(pixel[0]), coarse(pixel[1]), coarse(pixel[2]), coarse(pixel[3])};
}

void blurFinePixels(const BlurKernel& kernel, int length, FinePixel* bundle) {
    const auto scratch = std::make_unique_for_overwrite<float[]>((length + 2 * kernel.stride) * blurBundleLines);
    blurBundle(kernel, length, bundle->data(), scratch.get());
}

}  // namespace

BlurKernel blurKernel(double sigmaPx) {
    assert(sigmaPx >= 0 && sigmaPx <= limits::blurPx);
    const DefaultFloatEnvironment environment;
    const int stride = std::max(1, static_cast<int>(sigmaPx / tapsPerSigma));
    // Variances add, and the tent has some of its own.
    const double variance = (sigmaPx * sigmaPx - (stride * stride - 1) / 6.0) / (stride * stride);
    std::vector<double> weights{1};
    double total = 1;
    for (int tap = 1; tap < reachInSigmas * std::sqrt(variance) + 0.5; ++tap) {
        weights.push_back(math::exp(-tap * tap / (2 * variance)));
        total += 2 * weights.back();
    }
    BlurKernel kernel{.stride = stride};
    for (const double weight : weights) kernel.weights.push_back(static_cast<float>(weight / total));
    return kernel;
}

void gaussianBlur(ImageView image, double sigmaPx) {
    const BlurKernel kernel = blurKernel(sigmaPx);
    if (kernel.weights.size() == 1) return;

    // The pass along rows leaves its result as bundles of columns, ready for the pass along those.
    const auto bundlesIn = [](int pixels) { return (pixels + bundlePixels - 1) / bundlePixels; };
    const std::size_t columnBundleSize = static_cast<std::size_t>(image.height) * bundlePixels;
    std::vector<FinePixel> columns(bundlesIn(image.width) * columnBundleSize);

    parallelFor(bundlesIn(image.height), [&](int index) {
        const int top = index * bundlePixels;
        const int rows = std::min(bundlePixels, image.height - top);
        std::vector<FinePixel> bundle(static_cast<std::size_t>(image.width) * bundlePixels);
        for (int x = 0; x < image.width; ++x) {
            for (int row = 0; row < rows; ++row) bundle[x * bundlePixels + row] = refined(image.at(x, top + row));
        }
        blurFinePixels(kernel, image.width, bundle.data());
        for (int x = 0; x < image.width; ++x) {
            FinePixel* column = &columns[x / bundlePixels * columnBundleSize + x % bundlePixels];
            for (int row = 0; row < rows; ++row) column[(top + row) * bundlePixels] = bundle[x * bundlePixels + row];
        }
    });
    parallelFor(bundlesIn(image.width), [&](int index) {
        const int left = index * bundlePixels;
        const int count = std::min(bundlePixels, image.width - left);
        FinePixel* bundle = &columns[index * columnBundleSize];
        blurFinePixels(kernel, image.height, bundle);
        for (int y = 0; y < image.height; ++y) {
            std::transform(bundle + y * bundlePixels, bundle + y * bundlePixels + count, &image.at(left, y), coarsened);
        }
    });
}

}  // namespace kiln

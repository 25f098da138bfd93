#include "ref/image/scratch.hpp"

#include <memory>
#include <utility>

namespace kiln {
namespace {

thread_local std::vector<std::vector<Rgba>> spareScratch;

constexpr std::size_t cacheLineBytes = 64;
constexpr int cacheLinePixels = cacheLineBytes / sizeof(Rgba);

}  // namespace

ScratchImage::ScratchImage(int width, int height) {
    if (!spareScratch.empty()) {
        pixels_ = std::move(spareScratch.back());
        spareScratch.pop_back();
    }
    // Rows are an odd number of cache lines apart, or those of a tile would all compete for one set of the cache.
    const int stride = ((width + cacheLinePixels - 1) / cacheLinePixels | 1) * cacheLinePixels;
    const std::size_t count = static_cast<std::size_t>(stride) * height;
    if (pixels_.size() < count + cacheLinePixels) pixels_ = std::vector<Rgba>(count + cacheLinePixels);
    void* start = pixels_.data();
    std::size_t spaceBytes = pixels_.size() * sizeof(Rgba);
    view_ = {static_cast<Rgba*>(std::align(cacheLineBytes, count * sizeof(Rgba), start, spaceBytes)), width, height,
             stride};
}

ScratchImage::~ScratchImage() { spareScratch.push_back(std::move(pixels_)); }

}  // namespace kiln

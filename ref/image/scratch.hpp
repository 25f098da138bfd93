// Pixels borrowed from the calling thread's store, so that a loop over bands neither allocates nor clears for each.
#pragma once

#include <vector>

#include "ref/image/image.hpp"

namespace kiln {

/// It starts with whatever its last user left in it.
class ScratchImage {
public:
    ScratchImage(int width, int height);
    ScratchImage(const ScratchImage&) = delete;
    ScratchImage& operator=(const ScratchImage&) = delete;
    ~ScratchImage();

    ImageView view() const { return view_; }

private:
    std::vector<Rgba> pixels_;
    ImageView view_;
};

}  // namespace kiln

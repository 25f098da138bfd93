// Whether a picture wraps as a tile and closes as a loop, asked of its function or estimated from its baked frames.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ref/bake/finding.hpp"
#include "ref/bake/probe.hpp"
#include "ref/image/image.hpp"

namespace kiln {

/// Which promises are checked.
struct SeamScope {
    /// The tile wraps in u and v: `seam` and `crease`.
    bool wraps = true;
    /// The first frame follows the last: `loop`, `loop-crease` and `stutter`.
    bool loops = true;
};

/// The findings for `Case::probes(options, size)`: the composite, then its layers. A layer is named where its own
/// fault shows in the composite. Positions are pixels of a tile of `size`. No probes give no findings.
std::vector<Finding> checkSeams(std::span<const Probe> probes, int size, SeamScope scope = {});

/// The statistical check of baked frames. It keeps a summary of each frame, so a sheet need not be in memory.
class FrameSeamCheck {
public:
    explicit FrameSeamCheck(SeamScope scope = {});
    FrameSeamCheck(FrameSeamCheck&&) noexcept;
    FrameSeamCheck& operator=(FrameSeamCheck&&) noexcept;
    ~FrameSeamCheck();

    /// The next frame of the loop, with straight alpha. All have one size.
    void add(ConstImageView frame);

    /// At most one finding for each axis.
    std::vector<Finding> findings() const;

private:
    struct Summary;
    std::unique_ptr<Summary> summary_;
};

/// A FrameSeamCheck of a tile, or of all the frames of a loop.
std::vector<Finding> checkFrameSeams(std::span<const Image> frames, SeamScope scope = {});

}  // namespace kiln

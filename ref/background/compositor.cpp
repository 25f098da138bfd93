#include "ref/background/compositor.hpp"

#include <algorithm>
#include <optional>

#include "ref/background/blend.hpp"
#include "ref/base/parallel.hpp"
#include "ref/image/alpha.hpp"
#include "ref/image/scratch.hpp"

namespace kiln {
namespace {

/// With 16 frames, a block and a layer's output for it take 512 KiB.
constexpr int blockRows = 32;
constexpr int blockColumns = 128;

int stripCount(int height) { return (height + blockRows - 1) / blockRows; }

/// Draws frames in order several at a time, since layers that sample those below cannot be drawn in bands.
class CompositorRenderer final : public Renderer {
public:
    CompositorRenderer(const Background& background, const FrameSet& frames, Interpreter interpreter)
        : compositor_(background, frames, interpreter), times_(frames.times) {
        constexpr std::int64_t pixelsAhead = std::int64_t{1} << 24;
        constexpr std::int64_t mostFramesAhead = 8;
        framesAhead_ = std::clamp(pixelsAhead / (std::int64_t{frames.width} * frames.height), {1}, mostFramesAhead);
    }

    Image frame(int index) override {
        const bool isNext = index == nextIndex_;
        if (!isNext || ahead_.empty()) {
            const std::span<const double> later = std::span(times_).subspan(index);
            const std::size_t count = isNext ? std::min(framesAhead_, later.size()) : 1;
            ahead_ = compositor_.drawFrames(later.first(count), compositor_.background().layers.size());
        }
        Image image = std::move(ahead_.front());
        ahead_.erase(ahead_.begin());
        nextIndex_ = index + 1;
        makeStraight(image.view());
        return image;
    }

    bool drawsBands() const override { return !compositor_.needsWholeFrames(); }

    void band(int firstFrame, int top, std::span<const ImageView> targets) const override {
        compositor_.drawRows(top, std::span(times_).subspan(firstFrame, targets.size()), targets);
        for (const ImageView& target : targets) makeStraight(target);
    }

private:
    void makeStraight(ImageView image) const {
        if (!compositor_.background().asWritten) unpremultiply(image);
    }

    Compositor compositor_;
    std::vector<double> times_;
    std::size_t framesAhead_ = 1;
    /// The frames from `nextIndex_` on that are already drawn.
    std::vector<Image> ahead_;
    int nextIndex_ = -1;
};

}  // namespace

/// The work and the scratch of one thread: a run of layers, for some rows of several frames.
class Compositor::Strip {
public:
    /// `below` is the composite under `firstLayer`, where that layer samples it: one frame, or one for each time.
    Strip(const Compositor& compositor, std::size_t firstLayer, std::size_t endLayer, std::span<const double> times,
          std::span<const Image> below)
        : compositor_(compositor),
          firstLayer_(firstLayer),
          endLayer_(endLayer),
          scratch_(blockColumns, blockRows * static_cast<int>(times.size())),
          blocks_(times.size()),
          shaded_(times.size()) {
        for (std::size_t index = firstLayer; index < endLayer; ++index) {
            const Layer& layer = compositor.background_.layers[index];
            Inputs& inputs = inputs_.emplace_back(Inputs{{}, {layer.textureViews()}});
            for (const double time : times) inputs.times.push_back(layer.timeAt(time));
            if (!layer.readsLayersBelow()) continue;
            inputs.textures.assign(below.size(), layer.textureViews());
            for (std::size_t frame = 0; frame < below.size(); ++frame) {
                inputs.textures[frame][layersBelowSampler] = below[frame].view();
            }
        }
    }

    /// The targets hold the layers under the first, if there are any.
    void draw(int top, std::span<const ImageView> targets) {
        const ImageView& first = targets.front();
        for (int y = 0; y < first.height; y += blockRows) {
            for (int x = 0; x < first.width; x += blockColumns) {
                const int width = std::min(blockColumns, first.width - x);
                const int height = std::min(blockRows, first.height - y);
                for (std::size_t frame = 0; frame < targets.size(); ++frame) {
                    blocks_[frame] = targets[frame].part(x, y, width, height);
                    shaded_[frame] = scratch_.view().part(0, static_cast<int>(frame) * blockRows, width, height);
                }
                drawBlock(x, top + y);
            }
        }
    }

private:
    struct Inputs {
        std::vector<float> times;
        /// One set for all the frames, or one for each.
        std::vector<Textures> textures;
    };

    void drawBlock(int left, int top) {
        // Until a layer moves, the first frame stands for all.
        std::size_t distinct = compositor_.isAnimated(firstLayer_) ? blocks_.size() : 1;
        if (firstLayer_ == 0 && (endLayer_ == 0 || !isOwnComposite(0))) clear(blocks_.front());
        for (std::size_t layer = firstLayer_; layer < endLayer_; ++layer) {
            if (layer == compositor_.firstAnimated_) {
                if (!isOwnComposite(layer)) copyFirstBlock();
                distinct = blocks_.size();
            }
            drawLayer(layer, left, top, distinct);
        }
        if (distinct == 1) copyFirstBlock();
    }

    void drawLayer(std::size_t layer, int left, int top, std::size_t distinct) {
        const Inputs& inputs = inputs_[layer - firstLayer_];
        const Program& program = compositor_.programs_[layer];
        const std::span<const float> times = inputs.times;
        const std::span<const ImageView> outputs = isOwnComposite(layer) ? blocks_ : shaded_;
        const bool varies = compositor_.isLayerAnimated(layer) || inputs.textures.size() > 1;
        const std::size_t count = varies ? distinct : 1;
        const std::size_t perCall = count / inputs.textures.size();
        for (std::size_t frame = 0; frame < count; frame += perCall) {
            program.shade(left, top, times.subspan(frame, perCall), outputs.subspan(frame, perCall),
                          inputs.textures[frame]);
        }
        if (isOwnComposite(layer)) return;
        const LayerMix mix = mixOf(compositor_.background_.layers[layer]);
        for (std::size_t frame = 0; frame < distinct; ++frame) {
            blendPixels(shaded_[varies ? frame : 0], mix, blocks_[frame]);
        }
    }

    bool isOwnComposite(std::size_t layer) const { return layer == 0 && compositor_.background_.startsUnblended(); }

    void copyFirstBlock() const {
        for (const ImageView& block : std::span(blocks_).subspan(1)) copyPixels(blocks_.front(), block);
    }

    static void clear(ImageView block) {
        for (int y = 0; y < block.height; ++y) std::ranges::fill(block.row(y), Rgba{});
    }

    const Compositor& compositor_;
    std::size_t firstLayer_;
    std::size_t endLayer_;
    std::vector<Inputs> inputs_;
    ScratchImage scratch_;
    /// For each frame, the block of the composite and that of the layer in work.
    std::vector<ImageView> blocks_;
    std::vector<ImageView> shaded_;
};

Compositor::Compositor(Background background, const FrameSet& frames, Interpreter interpreter)
    : background_(std::move(background)), width_(frames.width), height_(frames.height) {
    checkImageSize(width_, height_);
    std::vector<std::optional<Program>> compiled(background_.layers.size());
    parallelFor(static_cast<int>(compiled.size()), [&](int index) {
        const Layer& layer = background_.layers[index];
        compiled[index].emplace(layer.shader, frameUniforms(layer, frames), width_, height_, interpreter);
    });
    for (const std::optional<Program>& each : compiled) programs_.push_back(*each);
    while (firstAnimated_ < programs_.size() && !isLayerAnimated(firstAnimated_)) ++firstAnimated_;
}

bool Compositor::isLayerAnimated(std::size_t layer) const {
    return programs_[layer].dependsOnTime() && background_.layers[layer].frequency != 0;
}

bool Compositor::needsWholeFrames() const { return std::ranges::any_of(background_.layers, &Layer::readsLayersBelow); }

void Compositor::drawRows(int top, std::span<const double> times, std::span<const ImageView> targets) const {
    const DefaultFloatEnvironment environment;
    Strip(*this, 0, programs_.size(), times, {}).draw(top, targets);
}

std::vector<Image> Compositor::drawFrames(std::span<const double> times, std::size_t layerCount) const {
    std::vector<Image> frames;
    while (frames.size() < times.size()) frames.emplace_back(width_, height_);
    // Each stage ends before a layer that needs all that is below it to be finished.
    for (std::size_t first = 0, end = 0; first < layerCount; first = end) {
        for (end = first + 1; end < layerCount && !background_.layers[end].readsLayersBelow();) ++end;
        std::vector<Image> below;
        if (background_.layers[first].readsLayersBelow()) {
            below.assign(frames.begin(), isAnimated(first) ? frames.end() : frames.begin() + 1);
        }
        parallelFor(stripCount(height_), [&](int strip) {
            const int top = strip * blockRows;
            std::vector<ImageView> targets(frames.size());
            for (std::size_t frame = 0; frame < frames.size(); ++frame) {
                targets[frame] = frames[frame].view().part(0, top, width_, std::min(blockRows, height_ - top));
            }
            Strip(*this, first, end, times, below).draw(top, targets);
        });
    }
    return frames;
}

std::unique_ptr<Renderer> openBackground(const Background& background, const FrameSet& frames,
                                         Interpreter interpreter) {
    return std::make_unique<CompositorRenderer>(background, frames, interpreter);
}

}  // namespace kiln

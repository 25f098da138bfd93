// A GL texture that can be sampled, drawn into and read back. Images go in and come out top row first; on the GL side
// the top row is at v = 1, and at the highest `gl_FragCoord.y` and `texelFetch` row.
#pragma once

#include <chrono>
#include <span>

#include "ref/image/image.hpp"

namespace kiln::gl {

enum class Wrap { repeat, clamp };
enum class Filter { linear, nearest };

struct Sampling {
    Wrap wrap = Wrap::repeat;
    Filter filter = Filter::linear;
};

/// Constructors throw EnvironmentError without GL, and for a size that the device cannot hold.
class Texture {
public:
    /// RGBA8, transparent.
    Texture(int width, int height, Sampling sampling = {});
    /// RGBA8, with the bytes as they are.
    explicit Texture(ConstImageView image, Sampling sampling = {});
    /// A table for `texelFetch`, not to be drawn into: four floats per texel, in the order given, from texel (0, 0).
    Texture(int width, int height, std::span<const float> table);
    Texture(Texture&& other) noexcept;
    Texture& operator=(Texture&& other) noexcept;
    ~Texture();

    int width() const { return width_; }
    int height() const { return height_; }

    void clear(Rgba colour = {});
    /// Waits for what was drawn, and gives the bytes as they are.
    Image read() const;
    void read(ImageView target) const;

    /// Makes it the target of GL's draw calls. The caller holds a ContextLock.
    void bindAsTarget() const;
    unsigned name() const { return name_; }

private:
    Texture(int width, int height, unsigned format, Sampling sampling);

    int width_ = 0;
    int height_ = 0;
    unsigned name_ = 0;
    unsigned framebuffer_ = 0;
};

/// All the time that `Texture::read` has taken in this process, but for its waits for drawing.
std::chrono::nanoseconds readBackTime();

}  // namespace kiln::gl

#include "gl/texture.hpp"

#include <epoxy/gl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "gl/context.hpp"
#include "ref/base/error.hpp"

namespace kiln::gl {
namespace {

/// Guarded by the context's lock.
std::chrono::nanoseconds readBackTotal{};

template <class Work>
void timeAsReadBack(const Work& work) {
    finish();
    const auto start = std::chrono::steady_clock::now();
    work();
    readBackTotal += std::chrono::steady_clock::now() - start;
}

/// Between an image's order of rows and GL's.
void flipRows(ImageView image) {
    for (int y = 0; y < image.height / 2; ++y) std::ranges::swap_ranges(image.row(y), image.row(image.height - 1 - y));
}

}  // namespace

Texture::Texture(int width, int height, unsigned format, Sampling sampling) : width_(width), height_(height) {
    const ContextLock lock;
    if (std::max(width, height) > device().maxTextureSide) {
        throw EnvironmentError(fmt::format("{} cannot hold a texture of {} by {} pixels: its limit is {} a side",
                                           device().renderer, width, height, device().maxTextureSide));
    }
    glGenTextures(1, &name_);
    glBindTexture(GL_TEXTURE_2D, name_);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
        glTexParameteri(GL_TEXTURE_2D, axis, sampling.wrap == Wrap::repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    }
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
        glTexParameteri(GL_TEXTURE_2D, filter, sampling.filter == Filter::linear ? GL_LINEAR : GL_NEAREST);
    }
}

Texture::Texture(int width, int height, Sampling sampling) : Texture(width, height, GL_RGBA8, sampling) {
    const ContextLock lock;
    throwOnError("make a texture");
    glGenFramebuffers(1, &framebuffer_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name_, 0);
    clear();
}

Texture::Texture(ConstImageView image, Sampling sampling) : Texture(image.width, image.height, sampling) {
    Image flipped(image);
    flipRows(flipped.view());
    const ContextLock lock;
    glBindTexture(GL_TEXTURE_2D, name_);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width_, height_, GL_RGBA, GL_UNSIGNED_BYTE, flipped.pixels().data());
    throwOnError("fill a texture");
}

Texture::Texture(int width, int height, std::span<const float> table)
    : Texture(width, height, GL_RGBA32F, {Wrap::clamp, Filter::nearest}) {
    assert(table.size() == std::size_t{4} * width * height);
    const ContextLock lock;
    glBindTexture(GL_TEXTURE_2D, name_);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_FLOAT, table.data());
    throwOnError("fill a table");
}

Texture::Texture(Texture&& other) noexcept { *this = std::move(other); }

Texture& Texture::operator=(Texture&& other) noexcept {
    std::swap(width_, other.width_);
    std::swap(height_, other.height_);
    std::swap(name_, other.name_);
    std::swap(framebuffer_, other.framebuffer_);
    return *this;
}

Texture::~Texture() {
    if (name_ == 0) return;
    const ContextLock lock;
    glDeleteFramebuffers(1, &framebuffer_);
    glDeleteTextures(1, &name_);
}

void Texture::clear(Rgba colour) {
    const ContextLock lock;
    bindAsTarget();
    glClearColor(colour.r / 255.0F, colour.g / 255.0F, colour.b / 255.0F, colour.a / 255.0F);
    glClear(GL_COLOR_BUFFER_BIT);
}

Image Texture::read() const {
    const ContextLock lock;
    Image image;
    timeAsReadBack([&] { image = Image(width_, height_); });
    read(image.view());
    return image;
}

void Texture::read(ImageView target) const {
    assert(target.width == width_ && target.height == height_);
    const ContextLock lock;
    timeAsReadBack([&] {
        bindAsTarget();
        glPixelStorei(GL_PACK_ROW_LENGTH, static_cast<GLint>(target.stride));
        glReadPixels(0, 0, width_, height_, GL_RGBA, GL_UNSIGNED_BYTE, target.pixels);
        throwOnError("read pixels back");
        flipRows(target);
    });
}

void Texture::bindAsTarget() const {
    assert(framebuffer_ != 0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, width_, height_);
}

std::chrono::nanoseconds readBackTime() {
    const ContextLock lock;
    return readBackTotal;
}

}  // namespace kiln::gl

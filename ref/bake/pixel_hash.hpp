// Hashes of frames and sequences. They are built from rows' hashes, so that they depend on neither the file, the layout
// nor the order of work.
#pragma once

#include <span>
#include <vector>

#include "ref/bake/sequence.hpp"
#include "ref/image/image.hpp"
#include "ref/math/hash.hpp"

namespace kiln {

inline Hash hashRow(std::span<const Rgba> row) { return hashBytes(std::as_bytes(row)); }

/// Of the width and the height, as big-endian 32-bit numbers, and then the hash of each row from the top.
Hash hashFrameRows(int width, std::span<const Hash> rowHashes);

Hash hashFrame(ConstImageView frame);

/// A sequence's hash is that of its frames' hashes.
Hash hashFrames(std::span<const Image> frames);

/// Hashes frames whose rows arrive in any order. Many threads may add different rows at once.
class FrameHasher {
public:
    FrameHasher(int width, int height, int frameCount);

    void add(int frame, int top, ConstImageView rows);
    /// Of each frame, once all of its rows are added.
    std::vector<Hash> hashes() const;

private:
    int width_;
    std::vector<std::vector<Hash>> rowHashes_;
};

/// Draws every frame and keeps only its hash.
std::vector<Hash> frameHashes(const Sequence& sequence, Renderer& renderer);

/// The hash of a whole sequence, which is neither encoded nor held in memory.
Hash hashSequence(const Sequence& sequence, Backend backend = Backend::ref);

}  // namespace kiln

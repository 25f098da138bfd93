#include "ref/bake/pixel_hash.hpp"

#include <algorithm>

#include "ref/bake/bands.hpp"

namespace kiln {

Hash hashFrameRows(int width, std::span<const Hash> rowHashes) {
    std::vector<std::byte> bytes;
    for (const std::size_t side : {static_cast<std::size_t>(width), rowHashes.size()}) {
        for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<std::byte>(side >> shift));
    }
    const std::span<const std::byte> rows = std::as_bytes(rowHashes);
    bytes.insert(bytes.end(), rows.begin(), rows.end());
    return hashBytes(bytes);
}

Hash hashFrame(ConstImageView frame) {
    FrameHasher hasher(frame.width, frame.height, 1);
    hasher.add(0, 0, frame);
    return hasher.hashes().front();
}

Hash hashFrames(std::span<const Image> frames) {
    std::vector<Hash> hashes(frames.size());
    std::ranges::transform(frames, hashes.begin(), hashFrame);
    return hashHashes(hashes);
}

FrameHasher::FrameHasher(int width, int height, int frameCount)
    : width_(width), rowHashes_(frameCount, std::vector<Hash>(height)) {}

void FrameHasher::add(int frame, int top, ConstImageView rows) {
    for (int y = 0; y < rows.height; ++y) rowHashes_[frame][top + y] = hashRow(rows.row(y));
}

std::vector<Hash> FrameHasher::hashes() const {
    std::vector<Hash> hashes;
    hashes.reserve(rowHashes_.size());
    for (const std::vector<Hash>& rows : rowHashes_) hashes.push_back(hashFrameRows(width_, rows));
    return hashes;
}

std::vector<Hash> frameHashes(const Sequence& sequence, Renderer& renderer) {
    // A long script's row hashes are themselves too many to hold.
    constexpr int framesAtOnce = 8 * bandFrames;
    std::vector<Hash> hashes;
    for (int start = 0; start < sequence.frameCount; start += framesAtOnce) {
        const int count = std::min(framesAtOnce, sequence.frameCount - start);
        FrameHasher hasher(sequence.width, sequence.height, count);
        forEachBand(sequence, renderer, start, count, [&](int frame, int top, std::span<const ImageView> bands) {
            for (const ImageView& band : bands) hasher.add(frame++ - start, top, band);
        });
        std::ranges::copy(hasher.hashes(), std::back_inserter(hashes));
    }
    return hashes;
}

Hash hashSequence(const Sequence& sequence, Backend backend) {
    return hashHashes(frameHashes(sequence, *sequence.open(backend)));
}

}  // namespace kiln

// Writes a PNG that is never whole in memory. Strips of rows are compressed apart, on any thread, and joined into the
// file's one zlib stream. ISA-L's bytes differ between CPUs, so only the pixels are the same everywhere.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "ref/base/files.hpp"
#include "ref/image/image.hpp"

namespace kiln {

struct PngStrip {
    /// A whole IDAT chunk, whose deflate blocks refer to nothing before them and end on a byte.
    std::string chunk;
    int rows = 0;
    /// Adler-32 of the filtered rows.
    std::uint32_t checksum = 1;
};

/// For a few dozen rows at a time: the calling thread keeps twice their size for its next call.
PngStrip compressStrip(ConstImageView rows);

/// The file appears only on `commit`. Failures throw EnvironmentError.
class PngStream {
public:
    PngStream(const std::filesystem::path& path, int width, int height);

    /// The next rows, from the top down.
    void append(const PngStrip& strip);
    bool complete() const { return rowsLeft_ == 0; }
    void commit();

private:
    AtomicFile file_;
    int width_;
    int rowsLeft_;
    std::uint32_t checksum_ = 1;
};

}  // namespace kiln

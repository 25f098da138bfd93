#include "tools/view/zip.hpp"

#include <zlib.h>

#include <cstdint>
#include <string>

#include "ref/base/error.hpp"
#include "ref/base/files.hpp"

namespace kiln::view {
namespace {

std::string littleEndian(std::uint64_t value, int bytes) {
    if (value >> (8 * bytes) != 0) throw InputError("the bake is too large for one download; use `bitkiln bake`");
    std::string text;
    for (int index = 0; index < bytes; ++index) text += static_cast<char>(value >> (8 * index));
    return text;
}

/// The fields that a file's local header and its directory entry share.
std::string sharedFields(const std::string& name, const std::string& bytes) {
    constexpr int versionNeeded = 10;
    constexpr int firstOfJanuary1980 = 0x21;
    const std::string flagsMethodAndTime(6, '\0');
    const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    const std::string size = littleEndian(bytes.size(), 4);
    const std::string noExtraField(2, '\0');
    return littleEndian(versionNeeded, 2) + flagsMethodAndTime + littleEndian(firstOfJanuary1980, 2) +
           littleEndian(checksum, 4) + size + size + littleEndian(name.size(), 2) + noExtraField;
}

}  // namespace

void writeZip(const std::filesystem::path& archive, std::span<const std::filesystem::path> files) {
    constexpr int versionMadeBy = 20;
    const std::string noCommentDiskOrAttributes(10, '\0');
    AtomicFile zip(archive);
    std::string directory;
    std::uint64_t offset = 0;
    for (const std::filesystem::path& file : files) {
        const std::string name = file.filename().string();
        const std::string bytes = readFile(file, UINT32_MAX);
        const std::string fields = sharedFields(name, bytes);
        const std::string header = std::string("PK\3\4").append(fields).append(name);
        zip.write(header);
        zip.write(bytes);
        directory.append("PK\1\2").append(littleEndian(versionMadeBy, 2)).append(fields);
        directory.append(noCommentDiskOrAttributes).append(littleEndian(offset, 4)).append(name);
        offset += header.size() + bytes.size();
    }
    const std::string onFirstDisk(4, '\0');
    const std::string count = littleEndian(files.size(), 2);
    const std::string noComment(2, '\0');
    zip.write(directory + "PK\5\6" + onFirstDisk + count + count + littleEndian(directory.size(), 4) +
              littleEndian(offset, 4) + noComment);
    zip.commit();
}

}  // namespace kiln::view

#include "ref/bake/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>

namespace kiln {

FolderLock::FolderLock(const std::filesystem::path& folder, Mode mode)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    constexpr std::array operations{LOCK_SH, LOCK_EX, LOCK_EX | LOCK_NB};
    isHeld_ = descriptor_ >= 0 && flock(descriptor_, operations.at(static_cast<int>(mode))) == 0;
}

FolderLock::~FolderLock() {
    if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace kiln

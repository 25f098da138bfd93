#include "tests/support/paths.hpp"

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "ref/base/files.hpp"

namespace kiln::test {

std::filesystem::path sourceDir() { return BITKILN_SOURCE_DIR; }

std::filesystem::path bitkilnBinary() { return BITKILN_BINARY; }

std::filesystem::path sharedDir() { return sourceDir().parent_path() / "shared"; }

TemporaryDir::TemporaryDir() {
    std::string name = (std::filesystem::temp_directory_path() / "bitkiln-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
    path_ = name;
}

TemporaryDir::~TemporaryDir() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryDir::write(const std::filesystem::path& relative, std::string_view bytes) const {
    writeFile(path_ / relative, bytes);
    return path_ / relative;
}

}  // namespace kiln::test

#include "tools/view/temporary_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "ref/base/error.hpp"

namespace kiln::view {

TemporaryFolder::TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "bitkiln-view-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw EnvironmentError(name + ": cannot be made: " + std::generic_category().message(errno));
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace kiln::view

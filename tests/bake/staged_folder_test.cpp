#include "ref/bake/staged_folder.hpp"

#include <gtest/gtest.h>

#include <array>

#include "ref/base/files.hpp"
#include "tests/support/paths.hpp"

namespace kiln {
namespace {

TEST(StagedFolders, OneCanBeTheDestinationOfAnother) {
    const test::TemporaryDir dir;
    {
        const StagedFolder outer(dir.path());
        const StagedFolder inner(outer.path());
        writeFile(inner.path() / "sheet.png", "pixels");
        inner.commit(std::array{outer.path() / "sheet.png"});
        outer.commit(std::array{dir.path() / "sheet.png"});
    }
    EXPECT_EQ(readFile(dir.path() / "sheet.png", 100), "pixels");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir.path()), {}), 1);
}

}  // namespace
}  // namespace kiln

#include "golden/store.hpp"

#include <fmt/core.h>

#include <set>
#include <system_error>

#include "ref/bake/folder_lock.hpp"
#include "ref/bake/pixel_hash.hpp"
#include "ref/bake/staged_folder.hpp"
#include "ref/base/files.hpp"
#include "ref/base/limits.hpp"
#include "ref/image/png.hpp"

namespace kiln {
namespace {

constexpr std::string_view noGolden = "there is no golden yet; `bitkiln accept` makes one";

std::string damaged(std::string_view what) {
    return fmt::format("the golden is damaged: {}. Restore it from version control, or `bitkiln accept` the case again",
                       what);
}

bool isThere(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

StoredGolden goldenFromText(std::string_view text, const std::string& file) {
    StoredGolden golden{.file = file, .record = parseRecord(text, file)};
    if (!golden.record) golden.fault = damaged("its JSON is not what `accept` writes");
    return golden;
}

}  // namespace

GoldenStore GoldenStore::ofRecords(std::map<std::string, std::string> records) {
    GoldenStore store({});
    store.records_ = std::move(records);
    return store;
}

StoredGolden GoldenStore::load(const std::string& id) const {
    if (records_) {
        const auto found = records_->find(id);
        if (found == records_->end()) return {.fault = std::string(noGolden)};
        return goldenFromText(found->second, recordPath(id).string());
    }
    const FolderLock lock(folder_, FolderLock::Mode::shared);
    return loadFiles(id);
}

StoredGolden GoldenStore::loadFiles(const std::string& id) const {
    const std::string file = recordPath(id).string();
    if (!isThere(file) && !isThere(picturePath(id))) return {.file = file, .fault = std::string(noGolden)};
    StoredGolden golden = isThere(file) ? goldenFromText(readFile(file, limits::jsonBytes), file)
                                        : StoredGolden{.file = file, .fault = damaged("its JSON file is missing")};
    try {
        golden.picture = readPng(picturePath(id));
    } catch (const InputError& error) {
        golden.fault = damaged(error.what());
    }
    if (golden.fault.empty() && hashFrame(golden.picture).hex() != golden.record->picture.hash) {
        golden.fault = damaged(picturePath(id).string() + " does not match the hash in its JSON");
    }
    return golden;
}

void GoldenStore::save(const std::string& id, const GoldenRecord& record, const Image& picture) const {
    // A folder that cannot be made is reported when the files are written.
    std::error_code ignored;
    std::filesystem::create_directories(folder_, ignored);
    const FolderLock lock(folder_, FolderLock::Mode::exclusive);
    const StoredGolden present = loadFiles(id);
    // Both are written before either is renamed, so a full disk leaves the old pair.
    const StagedFolder staged(recordPath(id).parent_path());
    std::vector<std::filesystem::path> files;
    if (present.picture != picture) writePng(staged.path() / files.emplace_back(picturePath(id)).filename(), picture);
    if (present.record != record) {
        writeFile(staged.path() / files.emplace_back(recordPath(id)).filename(), formatRecord(record));
    }
    staged.commit(files);
}

void GoldenStore::remove(const std::string& id) const {
    const FolderLock lock(folder_, FolderLock::Mode::exclusive);
    for (const std::filesystem::path& path : {recordPath(id), picturePath(id)}) {
        std::error_code error;
        std::filesystem::remove(path, error);
        if (error) throw EnvironmentError(fmt::format("{}: cannot be removed: {}", path.string(), error.message()));
    }
}

std::vector<std::string> GoldenStore::idsOfKind(const std::string& kind) const {
    std::set<std::string> ids;
    std::error_code missingFolder;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / kind, missingFolder)) {
        const std::filesystem::path& path = entry.path();
        const bool isGolden = path.extension() == ".json" || path.extension() == ".png";
        if (isGolden && !path.stem().string().starts_with('.')) ids.insert(kind + "/" + path.stem().string());
    }
    return {ids.begin(), ids.end()};
}

}  // namespace kiln

#include "catalog/cases/bake_case.hpp"

#include <algorithm>

#include "catalog/cases/manifest.hpp"
#include "ref/bake/staged_folder.hpp"
#include "ref/base/files.hpp"
#include "ref/base/parallel.hpp"

namespace kiln {
namespace {

/// Refuses options that do not suit a later sequence before time is spent on the first.
std::vector<Sequence> bakeableSequences(const Case& baked, const CaseOptions& caseOptions, const BakeOptions& options) {
    std::vector<Sequence> sequences = baked.sequences(caseOptions);
    for (const Sequence& sequence : sequences) planPages(sequence, options);
    return sequences;
}

Hash combinedHash(const std::vector<BakedCase::SequenceHash>& sequences) {
    std::vector<Hash> hashes(sequences.size());
    std::ranges::transform(sequences, hashes.begin(), &BakedCase::SequenceHash::hash);
    return hashes.size() == 1 ? hashes.front() : hashHashes(hashes);
}

}  // namespace

std::int64_t pixelsToBake(const Case& baked, const CaseOptions& caseOptions, const BakeOptions& options) {
    std::int64_t pixels = 0;
    for (const Sequence& sequence : bakeableSequences(baked, caseOptions, options)) {
        pixels += std::int64_t{sequence.width} * sequence.height * sequence.frameCount;
    }
    return pixels;
}

BakedCase bakeCase(const Case& baked, const CaseOptions& caseOptions, const BakeOptions& options,
                   const std::filesystem::path& folder) {
    const DefaultFloatEnvironment environment;
    const std::vector<Sequence> sequences = bakeableSequences(baked, caseOptions, options);
    const StagedFolder staged(folder);
    BakedCase result;
    const auto writeTexts = [&](const std::vector<SideFile>& texts) {
        for (const SideFile& text : texts) {
            writeFile(staged.path() / text.name, text.text);
            result.files.push_back(folder / text.name);
        }
    };
    for (const Sequence& sequence : sequences) {
        const Hash hash = writePages(sequence, options, staged.path());
        for (const Page& page : planPages(sequence, options)) result.files.push_back(folder / page.file);
        writeTexts(manifestFiles(sequence, options, hash));
        result.sequences.push_back({sequence.name, hash});
        if (std::optional<Warning> warning = sheetSizeWarning(sequence, options)) result.warnings.push_back(*warning);
    }
    writeTexts(baked.sideFiles(caseOptions));
    staged.commit(result.files);
    result.hash = combinedHash(result.sequences);
    return result;
}

}  // namespace kiln

// Images from someone else's renderer: finding what each is meant to be, and holding it to the reference.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "golden/check/examination.hpp"
#include "ref/bake/bake.hpp"

namespace kiln {

struct Candidate {
    /// What it is meant to be.
    Sequence reference{};
    std::filesystem::path folder{};
    std::vector<Page> pages{};
    /// Where no manifest accounts for a number of frames that is not the case's own, this is the case's own.
    std::optional<int> declaredFrameCount{};
};

/// The PNGs of a folder, or one PNG. They are known by the names that `bake` gives its files, at any size.
class CandidateFiles {
public:
    /// The grid that the manifest beside a PNG gives, or nothing.
    using GridReader = std::function<std::optional<SheetGrid>(const std::filesystem::path& png)>;

    /// Throws InputError where there is no PNG.
    CandidateFiles(const std::filesystem::path& fileOrFolder, GridReader readGrid);

    const std::set<std::string>& names() const { return names_; }

    std::vector<Candidate> candidatesFor(const Case& subject) const;

    /// The only file, whatever its name, as the sequence of `subject` that its size suggests.
    Candidate onlyFileAs(const Case& subject) const;

private:
    std::optional<Candidate> find(const Case& subject, const Sequence& sequence) const;
    Candidate sheetAs(const Case& subject, const Sequence& sequence, const std::string& name) const;
    /// The files `nameOf(0)`, `nameOf(1)` and so on, for as long as they are there.
    std::vector<Page> numberedPages(const Sequence& sequence, const std::function<std::string(int)>& nameOf) const;

    std::filesystem::path folder_;
    std::set<std::string> names_;
    GridReader readGrid_;
};

/// No candidates at all is a failure, since somebody asked for this case.
void checkCandidates(Examination& examination, const std::vector<Candidate>& candidates);

}  // namespace kiln

// Results as text for a terminal, JSON, JUnit XML and an HTML page. Users' text stays text in each of them.
#pragma once

#include <filesystem>
#include <string>

#include "golden/result.hpp"

namespace kiln {

struct TextStyle {
    bool colour = false;
    /// Leaves out the cases that did not fail.
    bool quiet = false;
};

/// The lines for one case, so that they can be printed as soon as it is done.
std::string caseText(const CaseResult& result, bool strict, TextStyle style);

/// The lines for all cases, with a heading wherever their group changes.
std::string reviewText(const Results& results, TextStyle style);

/// The closing lines: what was skipped and why, and the counts.
std::string summaryText(const Results& results, TextStyle style);

std::string resultsJson(const Results& results);

std::string resultsJunit(const Results& results);

/// One page that needs no other file.
std::string resultsHtml(const Results& results);

/// Writes the page as `index.html` in `folder`, and returns its path.
std::filesystem::path writeHtmlReport(const Results& results, const std::filesystem::path& folder);

}  // namespace kiln

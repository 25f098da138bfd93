// Small jobs on text that users wrote.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// Up to three of `names` that `typed` may be a misspelling of, nearest first.
std::vector<std::string> nearestNames(std::string_view typed, std::span<const std::string> names);

/// `; did you mean "a" or "b"?` for the nearest names, or nothing when none is near.
std::string didYouMean(std::string_view typed, std::span<const std::string> names);

/// `word` as one argument of a POSIX shell command, quoted only where it has to be.
std::string shellQuoted(std::string_view word);

}  // namespace kiln

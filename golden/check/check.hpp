// All the checks of one case.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "golden/check/candidates.hpp"
#include "golden/check/review.hpp"
#include "golden/check/settings.hpp"
#include "golden/result.hpp"
#include "golden/store.hpp"

namespace kiln {

/// What a case is compared with besides its golden.
struct Counterparts {
    /// Images from another renderer, which take the place of GL's.
    std::optional<std::vector<Candidate>> candidates{};
    std::optional<BaseCase> base{};
};

/// Never writes a golden. A case that cannot be drawn gives a result with `isBadInput`, not an exception.
CaseResult checkCase(const Case& subject, const GoldenStore& store, const CheckSettings& settings,
                     const Counterparts& counterparts = {});

/// For a definition that did not become a case. The file stands in for the id.
CaseResult badInputResult(const InputError& error);

/// For a golden that has no case.
CaseResult orphanResult(const std::string& id, const CheckSettings& settings);

}  // namespace kiln

#include "golden/accept.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "golden/check/check.hpp"
#include "ref/bake/pixel_hash.hpp"
#include "ref/bake/sheet.hpp"
#include "ref/base/parallel.hpp"

namespace kiln {
namespace {

Acceptance storeOutput(const Case& subject, const GoldenStore& store, Backend backend) {
    const std::string id = subject.info().fullId();
    StoredGolden before = store.load(id);
    const Image picture = renderSheet(subject.preview(), backend);
    GoldenRecord record = outlineRecord(subject, picture);
    for (const Sequence& sequence : subject.sequences({})) {
        record.sequences.at(sequence.name).hash = hashSequence(sequence, backend).hex();
    }
    if (before.fault.empty() && before.record == record) return Acceptance::unchanged;
    store.save(id, record, picture);
    if (!before.fault.empty())
        return before.record || !before.picture.empty() ? Acceptance::updated : Acceptance::added;
    before.record->inputs = record.inputs;
    return before.record == record ? Acceptance::refreshed : Acceptance::updated;
}

std::string refusalNote(const CaseResult& result, const std::string& file) {
    const auto error = std::find_if(result.findings.begin(), result.findings.end(),
                                    [](const Finding& finding) { return fails(finding, false); });
    return fmt::format(R"(not accepted. Fix the error or, if it is meant, add "waive": {{"{}": "the reason"}} to {})",
                       nameOf(error->check), file);
}

}  // namespace

AcceptedCase acceptCase(const Case& subject, const GoldenStore& store, CheckSettings settings) {
    const DefaultFloatEnvironment environment;
    settings.checks = {Check::seam, Check::loop};
    AcceptedCase accepted{.result = checkCase(subject, store, settings)};
    CaseResult& result = accepted.result;
    result.examined = true;
    if (result.isBadInput) return accepted;
    if (statusOf(result, false) == Status::fail) {
        result.notes.push_back(refusalNote(result, subject.info().file));
        return accepted;
    }
    try {
        accepted.action = storeOutput(subject, store, settings.backend);
    } catch (const InputError& error) {
        result.findings.push_back(badInputResult(error).findings.front());
        result.isBadInput = true;
    }
    return accepted;
}

std::string_view nameOf(Acceptance action) {
    return std::array{"added", "updated", "refreshed", "unchanged", "refused", "pruned"}.at(static_cast<int>(action));
}

}  // namespace kiln

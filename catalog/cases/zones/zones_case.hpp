// A level file as a case: its structural grid, its lit grid, a coloured preview and a legend.
#pragma once

#include <memory>
#include <string>

#include "catalog/cases/json.hpp"
#include "ref/bake/case.hpp"
#include "ref/zones/level.hpp"

namespace kiln {

Level readLevel(const JsonValue& json);

/// An entry for every hub.
IlluminationMap allDark(const ZoneLayout& layout);

/// Throws InputError, with no location, for an id that has no entry.
void lightHub(const std::string& id, IlluminationMap& illumination);

class ZonesCase final : public Case {
public:
    ZonesCase(CaseInfo info, Level level);

    const Level& level() const { return *level_; }

    const CaseInfo& info() const override { return info_; }
    std::vector<Sequence> sequences(const CaseOptions& options) const override;
    Sequence preview() const override;
    std::vector<SideFile> sideFiles(const CaseOptions& options) const override;
    bool hasGlPath() const override { return true; }
    Tolerance tolerance(const Sequence& sequence) const override;

private:
    CaseInfo info_;
    std::shared_ptr<const Level> level_;
};

}  // namespace kiln

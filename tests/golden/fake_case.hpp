// A small case whose pixels, inputs and faults a test sets by hand.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "golden/check/settings.hpp"
#include "golden/result.hpp"
#include "ref/bake/case.hpp"

namespace kiln::test {

/// A translucent tile that wraps and loops, and looks different under every flip and shift.
Image wavesTile(int size, double time);

/// Each pixel is `pixel(x, y)`.
Image imageOf(int width, int height, const std::function<Rgba(int x, int y)>& pixel);

/// All the messages of a result, one to a line.
std::string messagesOf(const CaseResult& result);

CheckSettings onlyChecking(std::set<Check> checks);

/// `fake/waves`, with a preview of 4 frames at 32 pixels and a bake of 6 at 64.
struct FakeCase : Case {
    using Painter = std::function<Image(int size, double time)>;

    CaseInfo about{.kind = "fake", .id = "waves", .file = "waves.json", .inputs = {{"waves.json", hashText("1")}}};
    Painter paint = wavesTile;
    /// Without one, it has no GL path.
    Painter paintOnGl{};
    std::vector<int> sizes{64};
    std::vector<std::string> frameNames{};
    std::vector<SideFile> texts{};
    /// What its probe sees: a ramp from left to right, or a flat colour.
    bool hasSeam = false;
    std::vector<Finding> knownHazards{};
    /// Frames drawn at more than the preview's size.
    std::shared_ptr<std::atomic<int>> largeFramesDrawn = std::make_shared<std::atomic<int>>(0);

    void editInput() { about.inputs.front().hash = hashText(about.inputs.front().hash.hex()); }

    const CaseInfo& info() const override { return about; }
    std::vector<Sequence> sequences(const CaseOptions& options) const override;
    Sequence preview() const override;
    std::vector<SideFile> sideFiles(const CaseOptions&) const override { return texts; }
    bool hasGlPath() const override { return static_cast<bool>(paintOnGl); }
    std::vector<Probe> probes(const CaseOptions&, int) const override;
    std::vector<Finding> hazards(const CaseOptions&) const override { return knownHazards; }
};

}  // namespace kiln::test

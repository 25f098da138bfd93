#include "golden/seams/seams.hpp"

#include <algorithm>
#include <optional>

#include "golden/seams/creases.hpp"
#include "golden/seams/jumps.hpp"
#include "golden/seams/patterns.hpp"
#include "ref/base/parallel.hpp"

namespace kiln::seams {
namespace {

struct Verdict {
    std::optional<Fault> fault{};
    /// The border jumps, in a way that the picture's inner edges excuse although the shader does not repeat.
    bool isExcused = false;
};

Verdict judge(const Probe& probe, Axis axis, int size) {
    if (axis == Axis::t && !probe.animated) return {};
    const Boundary boundary(probe, axis, size);
    const Crossing near = boundary.acrossBorder();
    const Crossing wide = boundary.acrossBorder(wideHair);
    const Boundary jumping = jumpingSites(boundary, near, wide);
    const bool jumps = jumping.count() > 0;

    std::optional<Fault> fault = jumps ? judgeJump(boundary, jumping) : std::nullopt;
    if (!fault) fault = findMissingEdge(boundary);
    if (!fault && !jumps) fault = findCrease(boundary, near, wide);
    const bool isExcused = !fault && jumps && !jumping.repeats();
    return {std::move(fault), isExcused};
}

// Whether the composite has a fault of the same kind where the layer has its own.
bool reaches(const Fault& own, const Fault& composite) {
    // These few sites stand for the whole edge.
    if (own.cause == Cause::missingEdge || composite.cause == Cause::missingEdge) return own.cause == composite.cause;
    // A jump that is faint in the composite, or that a mask closes, still bends it. A crease never makes a jump.
    if (own.cause == Cause::crease && composite.cause != Cause::crease) return false;
    const auto indexOf = [](const FaultySite& faulty) { return faulty.site.index; };
    return std::ranges::any_of(own.sites, [&](const FaultySite& faulty) {
        return std::ranges::binary_search(composite.sites, faulty.site.index, {}, indexOf);
    });
}

// Whether tiling changes the composite wherever it breaks the layer.
bool showsThrough(const Fault& own, const Probe& composite, Axis axis, int size) {
    if (own.isDoubtful || own.cause == Cause::crease) return false;
    const Boundary whole(composite, axis, size);
    const Crossing tileApart{whole.at(wideHair), whole.at(1 + wideHair)};
    const auto changed = std::ranges::count_if(own.sites, [&](const FaultySite& faulty) {
        return isVisible(tileApart.step(static_cast<std::size_t>(faulty.site.index)));
    });
    return isShare(static_cast<std::size_t>(changed), own.sites.size(), 0.5);
}

// A layer is questioned at the composite's sites, so that their faults can be matched.
std::optional<Fault> faultOfLayer(Probe layer, const Probe& composite, Axis axis, int size) {
    if (axis != Axis::t) layer.animated = composite.animated;
    return judge(layer, axis, size).fault;
}

std::vector<Finding> checkAxis(const Probe& composite, std::span<const Probe> layers, Axis axis, int size) {
    Verdict verdict = judge(composite, axis, size);
    if (!verdict.fault && !(verdict.isExcused && layers.size() > 1)) return {};
    if (layers.size() <= 1) return {describeFault(*verdict.fault, axis, layers.empty() ? composite : layers[0], size)};

    std::vector<Finding> findings;
    bool layersAreSound = true;
    for (const Probe& layer : layers) {
        std::optional<Fault> own = faultOfLayer(layer, composite, axis, size);
        if (!own) continue;
        layersAreSound = false;
        if (verdict.fault && reaches(*own, *verdict.fault)) {
            // The layer tells the cause; how much of it shows is the composite's to tell.
            Fault shown = *verdict.fault;
            if ((own->cause == Cause::crease) == (shown.cause == Cause::crease)) shown.cause = own->cause;
            shown.isDoubtful = shown.isDoubtful && own->isDoubtful;
            findings.push_back(describeFault(shown, axis, layer, size));
        } else if (!verdict.fault && showsThrough(*own, composite, axis, size)) {
            // Another layer's random edges lie on the border, and may or may not hide this one's fault.
            own->isDoubtful = true;
            findings.push_back(describeFault(*own, axis, layer, size));
        }
    }
    if (verdict.fault && findings.empty()) {
        // Layers that each have an edge on the border add up to one that has no twin.
        verdict.fault->isDoubtful =
            verdict.fault->isDoubtful || (layersAreSound && isStatistical(verdict.fault->cause));
        findings.push_back(describeFault(*verdict.fault, axis, composite, size));
    }
    return findings;
}

}  // namespace
}  // namespace kiln::seams

namespace kiln {

std::vector<Finding> checkSeams(std::span<const Probe> probes, int size, SeamScope scope) {
    if (probes.empty()) return {};
    const DefaultFloatEnvironment environment;
    std::vector<Finding> findings;
    for (const Axis axis : {Axis::u, Axis::v, Axis::t}) {
        if (!(axis == Axis::t ? scope.loops : scope.wraps)) continue;
        const std::vector<Finding> found = seams::checkAxis(probes.front(), probes.subspan(1), axis, size);
        findings.insert(findings.end(), found.begin(), found.end());
    }
    return findings;
}

}  // namespace kiln

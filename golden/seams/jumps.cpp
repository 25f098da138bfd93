#include "golden/seams/jumps.hpp"

#include <algorithm>

#include "golden/seams/patterns.hpp"
#include "golden/seams/twins.hpp"

namespace kiln::seams {
namespace {

// An edge that crosses the border differs at a point; a jump is at least a pixel of a usual tile long.
Boundary withoutCrossings(const Boundary& jumping) {
    const Crossing left = jumping.shifted(-0x1p-11).acrossBorder();
    const Crossing right = jumping.shifted(0x1p-11).acrossBorder();
    return jumping.where([&](std::size_t site) { return isVisible(left.step(site)) && isVisible(right.step(site)); });
}

// A curve that touches the border differs along a stretch that grows with the hair. A cut keeps its length.
Boundary withoutTangents(const Boundary& jumping) {
    const Crossing border = jumping.acrossBorder();
    std::vector<int> nearLength(jumping.count());
    std::vector<int> wideLength(jumping.count());
    for (int offset = -24; offset <= 24; ++offset) {
        const Boundary beside = jumping.shifted(offset * 0x1p-11);
        const Crossing near = beside.acrossBorder();
        const Crossing wide = beside.acrossBorder(wideHair);
        for (std::size_t site = 0; site < jumping.count(); ++site) {
            nearLength[site] += near.magnitude(site) > border.magnitude(site) / 2;
            wideLength[site] += wide.magnitude(site) > border.magnitude(site) / 2;
        }
    }
    return jumping.where([&](std::size_t site) { return wideLength[site] < 2 * nearLength[site]; });
}

// Judges a jump by its twins, once its geometry has not condemned it.
class TwinTrial {
public:
    TwinTrial(const Boundary& whole, const Boundary& jumping, bool grain)
        : jumping_(jumping),
          boundary_(whole.atTimesOf(jumping)),
          border_(boundary_.acrossBorder()),
          twins_(findTwins(boundary_, jumping)) {
        if (!grain) return;
        for (Crossing& step : pixelSteps(boundary_)) twins_.push_back(std::move(step));
    }

    /// `isAsDrawn` says that tiling adds nothing to what the shader means to draw, so the twins are given more room.
    std::optional<Fault> verdict(bool isAsDrawn) const {
        if (twins_.empty()) return fault(Cause::noTwin, jumping_);
        if (resetsGradient(jumping_) || (!isAsDrawn && slopeRunsOut(jumping_))) return fault(Cause::gradient, jumping_);
        if (!isAsDrawn && cutsTexture(boundary_, border_, twins_)) return fault(Cause::texture, jumping_);
        if (isAsDrawn && sizeRatio(border_, twins_) < 3 && rhythmsMeetOnBorder(jumping_)) return std::nullopt;
        if (isLargerThanTwins(border_, twins_)) return fault(Cause::largerThanTwins, jumping_);
        if (isBiased(boundary_, border_, twins_)) return fault(Cause::biased, jumping_);
        return isAsDrawn ? widelyUnlike() : anywhereUnlike();
    }

private:
    Fault fault(Cause cause, const Boundary& faulty) const {
        return faultAt(cause, boundary_, faulty, faulty.acrossBorder());
    }

    Boundary unlikeSites(Likeness likeness) const {
        const std::vector<bool> unlike = unlikeTwins(border_, twins_, likeness);
        return withoutCrossings(boundary_.where([&](std::size_t site) { return unlike[site]; }));
    }

    std::optional<Fault> anywhereUnlike() const {
        for (const Likeness likeness : {Likeness::step, Likeness::colours}) {
            const Boundary unlike = unlikeSites(likeness);
            if (unlike.count() > 2) return fault(Cause::unlikeTwins, unlike);
        }
        return std::nullopt;
    }

    std::optional<Fault> widelyUnlike() const {
        const Boundary unlike = unlikeSites(Likeness::step);
        if (!isShare(unlike.count(), jumping_.count(), 0.25)) return std::nullopt;
        Fault found = fault(Cause::unlikeTwins, unlike);
        // Flat bands may well end in two colours that meet nowhere else.
        found.isDoubtful = isFlatBetweenEdges(unlike);
        return found;
    }

    Boundary jumping_;
    Boundary boundary_;
    Crossing border_;
    std::vector<Crossing> twins_;
};

}  // namespace

Boundary jumpingSites(const Boundary& boundary, const Crossing& near, const Crossing& wide) {
    // A step that does not last as far as the wide hair is a sliver or a shift that no pixel shows.
    const Boundary jumping = withoutCrossings(boundary.where([&](std::size_t site) {
        return isVisible(near.step(site)) &&
               magnitude(wide.step(site) - near.step(site)) < 0.75F * near.magnitude(site);
    }));
    const bool mayBeTangents =
        boundary.axis() != Axis::t && jumping.count() > 0 && jumping.count() < boundary.count() / 16;
    return mayBeTangents ? withoutTangents(jumping) : jumping;
}

std::optional<Fault> judgeJump(const Boundary& boundary, const Boundary& jumping) {
    if (isSumOfRepeats(jumping)) return std::nullopt;
    const auto fault = [&](Cause cause) { return faultAt(cause, boundary, jumping, jumping.acrossBorder()); };

    const bool grain = isGrain(boundary.atTimesOf(jumping));
    bool isAsDrawn = grain || jumping.repeats();
    if (!isAsDrawn) {
        const Boundary some = jumping.thinned(256);
        const Boundary cut = cutSites(some);
        if (isShare(cut.count(), some.count(), 0.2)) {
            if (!edgesStopOutside(cut)) return fault(Cause::cut);
            isAsDrawn = true;
        }
    }
    if (!grain && isOffBeat(jumping)) return fault(Cause::offBeat);
    return TwinTrial(boundary, jumping, grain).verdict(isAsDrawn);
}

}  // namespace kiln::seams

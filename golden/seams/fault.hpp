// What the rules find wrong with one axis of one probe, before it is put into words.
#pragma once

#include <optional>
#include <vector>

#include "golden/seams/boundary.hpp"

namespace kiln::seams {

/// The evidence for a fault.
enum class Cause {
    /// The picture jumps where the shader itself draws no edge.
    cut,
    /// The picture has no straight hard edge inside.
    noTwin,
    /// The inner edges undo each other, and only the border undoes a gradient.
    gradient,
    /// A texture goes on under the inner edges, and not under the border.
    texture,
    /// The border comes at the wrong place in a regular pattern.
    offBeat,
    /// A regular pattern has an edge everywhere but on the border.
    missingEdge,
    /// The jump is larger than the inner edges.
    largerThanTwins,
    /// The jump leans one way where the inner edges cancel.
    biased,
    /// The jump is between colours that meet nowhere inside.
    unlikeTwins,
    /// The slope jumps.
    crease,
};

/// Whether the evidence is a comparison with the inner edges, which chance can upset.
inline bool isStatistical(Cause cause) {
    return cause == Cause::largerThanTwins || cause == Cause::biased || cause == Cause::unlikeTwins;
}

struct FaultySite {
    Site site{};
    /// In levels or, for a crease, levels per tile or loop.
    Levels step{};
};

struct Fault {
    Cause cause = Cause::cut;
    /// Never empty.
    std::vector<FaultySite> sites{};
    /// The share of the edge, at the times when it is faulty, or of the tile.
    double extent = 0;
    /// The shader repeats exactly, so it wraps its coordinate and the fault is inside the function.
    bool repeats = false;
    /// A picture that is meant to look so could give the same evidence.
    bool isDoubtful = false;
};

/// A fault at the sites of `faulty`, which are some of those of `whole`, each with its step.
Fault faultAt(Cause cause, const Boundary& whole, const Boundary& faulty, const Crossing& steps);

/// The fault in words, for the layer that `probe` shows.
Finding describeFault(const Fault& fault, const Probe& probe, const Survey& survey);

}  // namespace kiln::seams

// Shades as a GPU might, with the errors of inexact.hpp, and finds the lines that blow such an error up.
#pragma once

#include <set>
#include <vector>

#include "ref/shader/hazards/watcher.hpp"

namespace kiln::hazards {

/// The levels by which another renderer's pixel may be off.
inline constexpr int toleratedLevels = 2;

/// A step whose result changes far more than its operands do.
struct Amplifier {
    int line = 0;
    /// The inexact operation whose error it is.
    ir::Opcode source = ir::Opcode::Sin;
    /// The result jumps, as those of `floor` and comparisons do, instead of being scaled.
    bool jumps = false;
    int lane = 0;

    std::string message() const;
};

class Perturber final : public Experiment {
public:
    explicit Perturber(const Subject& subject) : Experiment(subject) {}

    /// The lanes that change by more than is tolerated. Each result moves the opposite way in the `mirrored` run.
    QuadMask lanesChanged(const WatchedQuad& quad, bool mirrored);

    /// For a quad in which lanes change: one for each line whose errors are enough to do that.
    std::vector<Amplifier> amplifiers(const WatchedQuad& quad, bool mirrored);

    void observe(const ir::Statement& statement, QuadMask running, std::vector<Quad>& values) override;

private:
    struct Run {
        bool mirrored = false;
        /// The lines whose errors are applied; all if there is no set.
        std::optional<std::set<int>> lines{};
        std::optional<int> tracedLane{};
    };

    QuadMask lanesChanged(const WatchedQuad& quad, Run run);
    std::vector<LaneStep> traceOf(const WatchedQuad& quad, Run run);
    std::optional<Amplifier> amplifierOf(const WatchedQuad& quad, Run run);

    Run run_;
    std::vector<LaneStep> trace_;
};

}  // namespace kiln::hazards

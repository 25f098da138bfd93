// Notices results that GLSL leaves open, and decides whether one reaches the output by trying it: the quad is shaded
// again with other values in its place.
#pragma once

#include <string>
#include <vector>

#include "ref/shader/hazards/experiment.hpp"
#include "ref/shader/hazards/undefined.hpp"

namespace kiln::hazards {

/// A kind of hazard on a line of the prepared source.
struct Site {
    int line = 0;
    HazardKind kind = HazardKind::notFinite;

    bool operator==(const Site&) const = default;
    bool operator<(const Site& other) const { return line != other.line ? line < other.line : kind < other.kind; }
};

/// The first open result of a site in a run.
struct Sighting {
    Site site;
    LaneStep step;
    int lane = 0;
    /// The output itself is unwritten or not finite, and the line is the last that wrote anything.
    bool isOutput = false;

    std::string message() const;
};

struct WatchedQuad {
    QuadSample sample;
    QuadColours colours{};
    std::int64_t work = 0;
    std::vector<Sighting> sightings{};
    /// A hash of the derivatives that lane 0 took. Where two pixels differ in it, control flow diverges between them.
    std::uint64_t derivativePath = 0;
};

class Watcher final : public Experiment {
public:
    explicit Watcher(const Subject& subject);

    /// Shades a quad, and changes nothing.
    WatchedQuad watch(const QuadSample& sample);

    /// The lanes whose colour depends on what a GPU gives at the site.
    QuadMask lanesReached(const WatchedQuad& quad, const Sighting& sighting);

    void observe(const ir::Statement& statement, QuadMask running, std::vector<Quad>& values) override;

private:
    struct Trial {
        Site site;
        /// An index into the alternatives, or none to leave the site's results as they are.
        std::optional<int> alternative;
    };

    void begin(const std::optional<Trial>& trial);
    void observeCompute(const ir::Statement& statement, QuadMask running, std::vector<Quad>& values);
    void observeLane(const ir::Statement& statement, int lane, QuadMask running, std::vector<Quad>& values);
    void observeOutput(const LaneStep& step, int lane, std::uint32_t& result);
    void meet(Sighting sighting, const OpenResult& open, std::uint32_t& result);

    std::optional<Trial> trial_;
    std::vector<Sighting> sightings_;
    std::uint64_t derivativePath_ = 0;
    /// By slot, the lanes in which it is declared and not yet written.
    std::vector<std::uint8_t> unwritten_;
    /// By lane. A NaN that comes of an infinity is blamed on where the infinity was made.
    std::array<std::optional<Site>, 4> lastInfinity_;
    QuadMask metOpenResult_ = 0;
    int lastWriteLine_ = 0;
};

}  // namespace kiln::hazards

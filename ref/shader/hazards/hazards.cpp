#include "ref/shader/hazards/hazards.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>

#include "ref/base/parallel.hpp"
#include "ref/shader/hazards/perturber.hpp"
#include "ref/shader/hazards/samples.hpp"

namespace kiln {
namespace hazards {
namespace {

/// However long the shader is.
constexpr int fewestQuads = 4;
constexpr int mostPerturbedQuads = 2048;
constexpr int mostBisections = 16;
/// Another renderer may get one pixel in this many wrong, as where a hard edge falls on the other side of it.
constexpr int pixelsPerOutlier = 200;
/// One quad may be chance in a small sample. This many are also asked which line is at fault.
constexpr std::size_t fewestChangedQuads = 3;

std::string lineOf(std::string_view text, int line) {
    if (line == 0) return "";
    while (--line > 0) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    text = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return std::string(text);
}

class Search {
public:
    explicit Search(const Subject& subject) : subject_(subject), watcher_(subject), perturber_(subject) {}

    std::vector<Hazard> run(std::span<const float> times, std::int64_t effort) {
        for (const QuadSample& sample : landmarks(subject_.frame, times.front())) examine(sample);
        const Scatter scatter(subject_.frame, times);
        std::optional<WatchedQuad> previous;
        for (std::int64_t i = 0; i < scatter.size() * std::ssize(times) && (i < fewestQuads || work() < effort); ++i) {
            WatchedQuad quad = examine(scatter[i]);
            if (i < mostPerturbedQuads) perturb(quad, i % 2 == 1);
            if (previous && previous->derivativePath != quad.derivativePath) seekDivergence(previous->sample, quad);
            previous = std::move(quad);
        }
        judgePortability();

        std::vector<Hazard> sorted;
        sorted.reserve(found_.size());
        for (auto& [key, hazard] : found_) sorted.push_back(std::move(hazard));
        return sorted;
    }

private:
    struct Trials {
        int count = 0;
        std::int64_t work = 0;
        bool isReported = false;
    };

    struct ChangedQuad {
        WatchedQuad quad;
        bool mirrored;
    };

    std::int64_t work() const { return watcher_.work() + perturber_.work(); }

    WatchedQuad examine(const QuadSample& sample) {
        WatchedQuad quad = watcher_.watch(sample);
        for (const Sighting& sighting : quad.sightings) {
            Trials& trials = trials_[sighting.site];
            // Sites that do no harm may be met at every pixel, so together they get half of the work.
            const bool hasHadItsShare = trials.count >= 2 && 2 * trials.work * std::ssize(trials_) > work();
            if (trials.isReported || hasHadItsShare) continue;
            const std::int64_t before = work();
            const QuadMask reached = watcher_.lanesReached(quad, sighting) & lanesInFrame(sample);
            trials = {trials.count + 1, trials.work + work() - before, reached != 0};
            if (reached == 0) continue;
            const int lane = hasLane(reached, sighting.lane) ? sighting.lane : std::countr_zero(reached);
            report(sighting.site, sample, lane, sighting.message());
        }
        return quad;
    }

    QuadMask lanesInFrame(const QuadSample& sample) const {
        return (sample.x + 1 < subject_.frame.width ? 0b1111U : 0b0101U) &
               (sample.y + 1 < subject_.frame.height ? 0b1111U : 0b0011U);
    }

    /// A branch splits few quads, and none if it runs between them at this size. So bisect between two pixels that
    /// take different derivatives, and lay a quad across the place.
    void seekDivergence(QuadSample far, const WatchedQuad& quad) {
        if (bisections_++ >= mostBisections) return;
        QuadSample near = quad.sample;
        far.time = near.time;
        if (watcher_.watch(far).derivativePath == quad.derivativePath) return;
        while (std::abs(far.x - near.x) > 1 || std::abs(far.y - near.y) > 1) {
            const QuadSample middle{(near.x + far.x) / 2, (near.y + far.y) / 2, near.time};
            (watcher_.watch(middle).derivativePath == quad.derivativePath ? near : far) = middle;
        }
        examine({std::min(near.x, far.x), std::min(near.y, far.y), near.time});
    }

    void perturb(const WatchedQuad& quad, bool mirrored) {
        const QuadMask changed = perturber_.lanesChanged(quad, mirrored) & lanesInFrame(quad.sample);
        perturbedPixels_ += std::popcount(lanesInFrame(quad.sample));
        changedPixels_ += std::popcount(changed);
        if (changed != 0 && changedQuads_.size() < fewestChangedQuads) changedQuads_.push_back({quad, mirrored});
    }

    void judgePortability() {
        if (changedQuads_.size() < fewestChangedQuads || changedPixels_ * pixelsPerOutlier <= perturbedPixels_) return;
        for (const auto& [quad, mirrored] : changedQuads_) {
            for (const Amplifier& amplifier : perturber_.amplifiers(quad, mirrored)) {
                report({amplifier.line, HazardKind::amplifiedError}, quad.sample, amplifier.lane, amplifier.message());
            }
        }
    }

    void report(const Site& site, const QuadSample& sample, int lane, std::string message) {
        const PreparedShader& source = subject_.module.source;
        const PreparedShader::Origin origin = site.line > 0 ? source.origins[site.line - 1] : PreparedShader::Origin{};
        found_.try_emplace({origin.file, origin.line, site.kind},
                           Hazard{.kind = site.kind,
                                  .where = source.locate(site.line),
                                  .sourceLine = lineOf(source.files[origin.file].text, origin.line),
                                  .x = std::min(sample.x + lane % 2, subject_.frame.width - 1),
                                  .y = std::max(subject_.frame.height - 1 - sample.y - lane / 2, 0),
                                  .time = sample.time,
                                  .message = std::move(message)});
    }

    const Subject& subject_;
    Watcher watcher_;
    Perturber perturber_;
    std::map<Site, Trials> trials_;
    int bisections_ = 0;
    int perturbedPixels_ = 0;
    int changedPixels_ = 0;
    std::vector<ChangedQuad> changedQuads_;
    /// By the user's file and line.
    std::map<std::tuple<int, int, HazardKind>, Hazard> found_;
};

}  // namespace
}  // namespace hazards

std::vector<Hazard> findHazards(const Shader& shader, const UniformValues& uniforms, const Textures& textures,
                                const HazardScope& scope) {
    const DefaultFloatEnvironment environment;
    const ir::Module& module = shader.module();
    const hazards::Subject subject{
        module, ir::initialSlots(module, uniforms), ir::textureTable(module, textures), {scope.width, scope.height}};
    return hazards::Search(subject).run(shader.reads("u_time") ? scope.times : scope.times.first(1), scope.effort);
}

}  // namespace kiln

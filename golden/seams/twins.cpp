#include "golden/seams/twins.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>

#include "golden/seams/outlier.hpp"
#include "golden/seams/rays.hpp"

namespace kiln::seams {
namespace {

constexpr std::size_t mostTwins = 32;
// With fewer twins than this, more are taken from the tiles that follow.
constexpr std::size_t enoughTwins = 12;
// Covers the error of a bisected position, also a few tiles away, where floats are coarser.
constexpr double twinHair = 2 * hair;

// A line on which a ray met a hard edge.
struct TwinCandidate {
    double position = 0;
    float score = 0;
};

// Adds the edges that go on for a pixel on both sides of their ray; a curved or slanted one does not.
void addStraightEdges(const Boundary& rays, int intervals, float weight, std::vector<TwinCandidate>& candidates) {
    const Crossing border = rays.acrossBorder();
    std::vector<RayPoint> sides;
    std::vector<TwinCandidate> found;
    const std::vector<Ray> scans = scanRays(rays, {}, intervals);
    for (std::size_t site = 0; site < scans.size(); ++site) {
        for (const HardEdge& edge : scans[site].edges) {
            sides.insert(sides.end(), {{site, edge.position - twinHair}, {site, edge.position + twinHair}});
            const float own = magnitude(edge.step);
            const float likeness = std::min(own, border.magnitude(site)) / std::max(own, border.magnitude(site));
            found.push_back({edge.position, weight * (likeness + own / 255)});
        }
    }
    const std::vector<Levels> left = rays.shifted(-0x1p-11).at(sides);
    const std::vector<Levels> right = rays.shifted(0x1p-11).at(sides);
    for (std::size_t edge = 0; edge < found.size(); ++edge) {
        if (isVisible(left[2 * edge + 1] - left[2 * edge]) && isVisible(right[2 * edge + 1] - right[2 * edge])) {
            candidates.push_back(found[edge]);
        }
    }
}

std::vector<TwinCandidate> bestLines(std::vector<TwinCandidate> candidates) {
    std::ranges::stable_sort(candidates, {}, &TwinCandidate::position);
    std::vector<TwinCandidate> lines;
    for (const TwinCandidate& candidate : candidates) {
        if (!lines.empty() && candidate.position - lines.back().position < twinHair) {
            lines.back().score += candidate.score;
        } else {
            lines.push_back(candidate);
        }
    }
    std::ranges::stable_sort(lines, std::greater{}, &TwinCandidate::score);
    lines.resize(std::min(lines.size(), mostTwins));
    return lines;
}

// Whether a line of a later tile tells something new: it is an edge, and not a copy of the one in this tile.
bool isAnotherDraw(const Crossing& later, const Crossing& original) {
    float change = 0;
    for (std::size_t site = 0; site < later.count(); ++site)
        change += magnitude(later.step(site) - original.step(site));
    const float least = 0.1F * original.meanMagnitude();
    return later.meanMagnitude() > least && change / static_cast<float>(later.count()) > least;
}

double pixelAlongAxis(const Boundary& boundary) {
    return boundary.axis() == Axis::t ? 1.0 / 128 : 1.0 / boundary.size();
}

// Places that are spread over the tile and lie on no lattice.
double innerPlace(int number) { return 0.05 + 0.9 * std::fmod((number + 1) * 0.6180339887498949, 1.0); }

template <class Measure>
std::vector<float> measured(const std::vector<Crossing>& twins, Measure measure) {
    std::vector<float> values(twins.size());
    std::ranges::transform(twins, values.begin(), measure);
    return values;
}

// The mean size of the signed mean step of each group of `patches` patches.
float bias(const Boundary& boundary, const Crossing& line, int patches) {
    std::vector<Levels> sums;
    for (std::size_t site = 0; site < line.count(); ++site) {
        const auto group = static_cast<std::size_t>(boundary.sites()[site].patch / patches);
        sums.resize(std::max(sums.size(), group + 1));
        sums[group] += line.step(site);
    }
    float total = 0;
    for (const Levels& sum : sums) total += magnitude(sum);
    return total / static_cast<float>(line.count());
}

// How often the two sides of a line change the same way from one site to the next. Nothing for a line along which
// they are mostly flat.
std::optional<float> agreement(const Crossing& line) {
    constexpr float flatLevels = 1.0F / 256;
    std::size_t changing = 0;
    std::size_t agreeing = 0;
    for (std::size_t site = 1; site < line.count(); ++site) {
        const Levels before = line.before[site] - line.before[site - 1];
        const Levels after = line.after[site] - line.after[site - 1];
        if (std::min(magnitude(before), magnitude(after)) < flatLevels) continue;
        ++changing;
        agreeing += dot(before, after) > 0;
    }
    if (!isShare(changing, line.count(), 0.25)) return std::nullopt;
    return static_cast<float>(agreeing) / static_cast<float>(changing);
}

struct ColourPair {
    Levels before{};
    Levels after{};
    std::size_t twin = 0;
};

float distanceBetween(const ColourPair& x, const ColourPair& y, Likeness likeness) {
    if (likeness == Likeness::step) {
        const Levels xStep = x.after - x.before;
        const Levels yStep = y.after - y.before;
        return std::min(magnitude(xStep - yStep), magnitude(xStep + yStep));
    }
    return std::min(std::max(magnitude(x.before - y.before), magnitude(x.after - y.after)),
                    std::max(magnitude(x.before - y.after), magnitude(x.after - y.before)));
}

// The colours that meet on the twins.
class MeetingColours {
public:
    MeetingColours(const std::vector<Crossing>& twins, Likeness likeness) : likeness_(likeness) {
        for (std::size_t twin = 0; twin < twins.size(); ++twin) add(twins[twin], twin);
    }

    /// How far the pair is from the nearest on another twin, or from no step at all. Below `nearEnough` it is only
    /// a bound.
    float novelty(const ColourPair& pair, float nearEnough) {
        float nearest = magnitude(pair.after - pair.before);
        // The search goes on from its last match, since neighbouring sites are alike.
        for (std::size_t tried = 0; tried < pairs_.size() && nearest > nearEnough; ++tried) {
            const ColourPair& other = pairs_[cursor_];
            if (other.twin != pair.twin) nearest = std::min(nearest, distanceBetween(pair, other, likeness_));
            if (nearest > nearEnough) cursor_ = (cursor_ + 1) % pairs_.size();
        }
        return nearest;
    }

    /// The greatest novelty that a twin has among the others.
    float ownNovelty() {
        float greatest = 0.5;
        for (const ColourPair& pair : pairs_) greatest = std::max(greatest, novelty(pair, greatest));
        return greatest;
    }

private:
    void add(const Crossing& line, std::size_t twin) {
        constexpr std::size_t mostPairs = 192;
        std::vector<ColourPair> distinct;
        for (std::size_t site = 0; site < line.count(); ++site) {
            const ColourPair pair{line.before[site], line.after[site], twin};
            const bool isNew = distinct.empty() || distanceBetween(pair, distinct.back(), likeness_) > 1;
            if (isNew && isVisible(line.step(site))) distinct.push_back(pair);
        }
        const std::size_t kept = std::min(distinct.size(), mostPairs);
        for (std::size_t index = 0; index < kept; ++index) pairs_.push_back(distinct[index * distinct.size() / kept]);
    }

    Likeness likeness_;
    std::vector<ColourPair> pairs_;
    std::size_t cursor_ = 0;
};

}  // namespace

std::vector<Crossing> findTwins(const Boundary& boundary, const Boundary& jumping) {
    // Twins may lie elsewhere, as other particles do, and the smaller they are the more rays it takes to meet one.
    const std::size_t spread = std::clamp<std::size_t>(4 * boundary.count() / jumping.count(), 192, 4096);
    std::vector<TwinCandidate> candidates;
    addStraightEdges(jumping.thinned(24), 512, 1, candidates);
    addStraightEdges(boundary.thinned(spread), 64, 0.25F, candidates);
    const std::vector<TwinCandidate> lines = bestLines(std::move(candidates));

    std::vector<Crossing> twins;
    twins.reserve(mostTwins);
    for (const TwinCandidate& line : lines) twins.push_back(boundary.acrossLine(line.position, twinHair));
    for (int tile = 1; tile <= 6 && twins.size() < enoughTwins; ++tile) {
        for (std::size_t line = 0; line < lines.size(); ++line) {
            Crossing later = boundary.acrossLine(lines[line].position + tile, twinHair);
            if (isAnotherDraw(later, twins[line])) twins.push_back(std::move(later));
        }
    }
    return twins;
}

std::vector<Crossing> pixelSteps(const Boundary& boundary) {
    std::vector<Crossing> steps(enoughTwins);
    for (std::size_t line = 0; line < steps.size(); ++line) {
        steps[line] = boundary.acrossLine(innerPlace(static_cast<int>(line)), pixelAlongAxis(boundary) / 2);
    }
    return steps;
}

bool isGrain(const Boundary& boundary) {
    const Boundary some = boundary.thinned(2048);
    const Crossing border = some.acrossBorder();
    // Ordered grain may come back to itself at one of the two distances.
    const Crossing beside = some.shifted(1.0 / some.size()).acrossBorder();
    const Crossing further = some.shifted(2.0 / some.size()).acrossBorder();
    const double pixel = pixelAlongAxis(some);
    const Crossing around = some.acrossLine(innerPlace(0), pixel);
    const std::vector<Levels> middle = some.at(innerPlace(0));
    const float peak = border.peakMagnitude();
    float size = 0;
    float changeBeside = 0;
    float changeFurther = 0;
    float roughness = 0;
    for (std::size_t site = 0; site < some.count(); ++site) {
        size += border.magnitude(site);
        changeBeside += magnitude(beside.step(site) - border.step(site));
        changeFurther += magnitude(further.step(site) - border.step(site));
        roughness += std::min(peak, magnitude(around.before[site] + around.after[site] - middle[site] * 2));
    }
    // For independent pixels these are about 1.4 and 1.7 times the size.
    if (std::max(changeBeside, changeFurther) <= 0.8F * size || roughness <= 0.7F * size) return false;
    // Thin lines and fast specks are as rough. Grain is everywhere, or changes within a hair of where its pixels meet.
    const float mean = border.meanMagnitude();
    const Boundary differing = some.where([&](std::size_t site) { return border.magnitude(site) > mean / 4; });
    const float drawn =
        std::max(some.acrossLine(0, wideHair).meanMagnitude(), some.acrossLine(1, wideHair).meanMagnitude());
    return isShare(differing.count(), some.count(), 0.7) || drawn > 0.15F * mean;
}

float sizeRatio(const Crossing& border, const std::vector<Crossing>& twins) {
    return border.meanMagnitude() / std::ranges::max(measured(twins, std::mem_fn(&Crossing::meanMagnitude)));
}

bool isLargerThanTwins(const Crossing& border, const std::vector<Crossing>& twins) {
    return isOutlier(border.meanMagnitude(), measured(twins, std::mem_fn(&Crossing::meanMagnitude)),
                     {.ratio = 1.25F, .chance = 4});
}

bool isBiased(const Boundary& boundary, const Crossing& border, const std::vector<Crossing>& twins) {
    return std::ranges::any_of(std::array{1, patchesPerSpan}, [&](int patches) {
        const auto measure = [&](const Crossing& line) { return bias(boundary, line, patches); };
        return isOutlier(measure(border), measured(twins, measure), {.ratio = 1.4F, .chance = 8, .levels = 1.5F});
    });
}

bool cutsTexture(const Boundary& boundary, const Crossing& border, const std::vector<Crossing>& twins) {
    const auto carriesTexture = [](const Crossing& twin) { return agreement(twin).value_or(0) > 0.92F; };
    return twins.size() >= 4 && agreement(border).value_or(1) < 0.75F && std::ranges::all_of(twins, carriesTexture) &&
           std::ranges::all_of(std::array{1, 2, 3},
                               [&](int line) { return carriesTexture(boundary.acrossLine(line, twinHair)); });
}

std::vector<bool> unlikeTwins(const Crossing& border, const std::vector<Crossing>& twins, Likeness likeness) {
    MeetingColours colours(twins, likeness);
    const float peak = border.peakMagnitude();
    const float own = twins.size() > 1 ? colours.ownNovelty() : 0;
    // Twins that are all exactly alike allow the border nothing; one or two say little about how much they vary.
    const float forFewTwins = twins.size() < 3 ? 0.75F * peak / static_cast<float>(twins.size()) : 0;
    // The edges of a faint pattern meet those of a strong one on the border, and perhaps nowhere else.
    float faint = 0;
    for (const float twinPeak : measured(twins, std::mem_fn(&Crossing::peakMagnitude))) {
        if (twinPeak < peak / 4) faint = std::max(faint, twinPeak);
    }
    const float allowed = visibleLevels + 3 * own + std::min(3 * own, peak / 8) + forFewTwins + faint;
    std::vector<bool> unlike(border.count());
    for (std::size_t site = 0; site < border.count(); ++site) {
        unlike[site] = colours.novelty({border.before[site], border.after[site], twins.size()}, allowed) > allowed;
    }
    return unlike;
}

}  // namespace kiln::seams

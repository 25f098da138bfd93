// Times one sequence on several back ends, stage by stage, and checks that they drew the same pictures.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ref/bake/case.hpp"

namespace kiln::cli {

/// Seconds, for all the frames.
struct StageTimes {
    /// From the prepared source to being ready to draw, with what a driver leaves until the first draw.
    double compile = 0;
    double shade = 0;
    double readBack = 0;
    /// Hashing, compressing and writing the PNG, with the fast encoder on every back end.
    double encode = 0;

    double total() const { return compile + shade + readBack + encode; }
};

struct BackendTiming {
    Backend backend = Backend::ref;
    std::string renderer{};
    /// The median of each stage.
    StageTimes seconds{};
    double megapixelsPerSecond = 0;
    /// The longest shading time less the shortest, as a share of the median.
    double spread = 0;
    /// From the frames of `Backend::ref`, in levels after premultiplying.
    int maxDifference = 0;
    /// How its frames break the case's tolerance, or empty where they keep to it.
    std::string mismatch{};
};

struct CaseTiming {
    std::string id;
    int width = 0;
    int height = 0;
    int frameCount = 0;
    /// `Backend::ref` comes first.
    std::vector<BackendTiming> results{};

    /// How many times as fast as GL the reference shades.
    std::optional<double> speedAgainstGl() const;
};

/// Times the case's first sequence on `Backend::ref` and on `others`. One untimed round warms up and compares; then the
/// back ends take turns, so that a busy spell slows them alike. `onRound` is called `repeats + 1` times.
CaseTiming measureCase(const Case& measured, const CaseOptions& options, std::span<const Backend> others, int repeats,
                       const std::function<void()>& onRound);

/// Of `speedAgainstGl`, over the cases that have one.
std::optional<double> geometricMeanSpeed(std::span<const CaseTiming> cases);

}  // namespace kiln::cli

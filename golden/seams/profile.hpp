// Statistics of the steps between neighbouring pixels, or frames, at each place on one axis of a baked picture.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "golden/seams/levels.hpp"

namespace kiln::seams {

/// Place `i` is between values `i - 1` and `i`, so place 0 is the border. It is fed rays: the values all along the
/// axis at one site, with neighbouring sites one after the other.
class StepProfile {
public:
    explicit StepProfile(std::size_t length);

    void addRay(std::span<const Levels> values);

    std::size_t length() const { return places_.size(); }

    struct Place {
        /// The mean size of the step.
        float step = 0;
        /// The mean size of the part of the step that the slope beside it does not explain.
        float jump = 0;
        /// The share of the rays on which that part is visible.
        float extent = 0;
        /// The largest jump that three neighbouring rays all have.
        float peak = 0;
        /// The mean size of the step's signed mean over runs of rays, in which grain and checks cancel.
        float bias = 0;
        /// The mean change of the step, between those over `bendSpan` values before and after.
        float bend = 0;
    };
    std::vector<Place> places() const;

    std::size_t bendSpan() const;
    /// The ray, counted from the first, on which the border's peak lies.
    std::size_t peakRay() const { return peakRay_; }

private:
    struct Running {
        Levels runSum{};
        float lastJump = 0;
        float lastTwoJumps = 0;
    };

    std::vector<Place> places_;
    std::vector<Running> running_;
    std::vector<Levels> steps_;
    std::size_t rays_ = 0;
    std::size_t peakRay_ = 0;
};

}  // namespace kiln::seams

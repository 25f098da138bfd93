#include "golden/seams/profile.hpp"

#include <algorithm>

namespace kiln::seams {
namespace {

constexpr std::size_t raysPerRun = 64;

}  // namespace

StepProfile::StepProfile(std::size_t length) : places_(length), running_(length), steps_(length) {}

std::size_t StepProfile::bendSpan() const { return std::max<std::size_t>(length() / 64, 1); }

void StepProfile::addRay(std::span<const Levels> values) {
    const std::size_t count = length();
    const auto wrapped = [&](std::size_t index) { return index < count ? index : index - count; };
    for (std::size_t index = 0; index < count; ++index)
        steps_[index] = values[index] - values[wrapped(index + count - 1)];

    const std::size_t span = bendSpan();
    const bool endsRun = ++rays_ % raysPerRun == 0;
    for (std::size_t index = 0; index < count; ++index) {
        Place& place = places_[index];
        Running& running = running_[index];
        const Levels step = steps_[index];
        const Levels slope = (steps_[wrapped(index + count - 1)] + steps_[wrapped(index + 1)]) * 0.5F;
        const float jump = std::min(magnitude(step), magnitude(step - slope));
        place.step += magnitude(step);
        place.jump += jump;
        place.extent += jump > visibleLevels ? 1 : 0;

        const float lasting = std::min(jump, running.lastTwoJumps);
        if (index == 0 && lasting > place.peak) peakRay_ = rays_ - 2;
        place.peak = std::max(place.peak, lasting);
        running.lastTwoJumps = std::min(jump, running.lastJump);
        running.lastJump = jump;

        const std::size_t before = wrapped(index + count - 1);
        place.bend += magnitude((values[wrapped(index + span)] - values[index]) -
                                (values[before] - values[wrapped(before + count - span)]));

        running.runSum += step;
        if (endsRun) {
            place.bias += magnitude(running.runSum);
            running.runSum = {};
        }
    }
}

std::vector<StepProfile::Place> StepProfile::places() const {
    std::vector<Place> means = places_;
    const float perRay = 1 / static_cast<float>(rays_);
    for (std::size_t index = 0; index < means.size(); ++index) {
        Place& place = means[index];
        place.bias += magnitude(running_[index].runSum);
        for (float* sum : {&place.step, &place.jump, &place.extent, &place.bias, &place.bend}) *sum *= perRay;
    }
    return means;
}

}  // namespace kiln::seams

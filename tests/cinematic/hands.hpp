// Hands of cards, and machines that have been brought to a state.
#pragma once

#include "ref/cinematic/machine.hpp"

namespace kiln::cinematic {

inline const CinematicRegistry noModules;

/// The middle card has the given type.
inline std::vector<RewardCard> handWith(RewardType type = RewardType::upgrade) {
    return {{.badge = {"Left"}},
            {.badge = {.name = "Middle", .level = 2}, .type = type, .items = {{"One"}, {"Two"}}},
            {.badge = {"Right"}}};
}

/// Updates until the state changes, and counts the updates.
inline int framesInState(RewardMachine& machine, double fps) {
    const RewardState state = machine.context().state;
    int frames = 0;
    for (; machine.context().state == state && frames < 10000; ++frames) machine.updateRewardState(1 / fps);
    return frames;
}

/// In a viewport of 1280 by 720, with the timer at 0. A state after `showing` is reached by picking the middle card.
inline RewardMachine machineIn(RewardState state, RewardType type = RewardType::upgrade,
                               const CinematicRegistry& registry = noModules) {
    RewardMachine machine(registry, {1280, 720});
    machine.startRewardReveal("family", handWith(type), 7);
    for (int step = 0; step < 10 && machine.context().state != state; ++step) {
        if (machine.context().state == RewardState::showing) {
            machine.pickReward(1);
        } else {
            machine.updateRewardState(100);
        }
    }
    machine.takeEvents();
    return machine;
}

}  // namespace kiln::cinematic

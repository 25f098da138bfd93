// A reveal as a list of timed inputs, and the frame loop that feeds them to the machine.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ref/cinematic/machine.hpp"

namespace kiln::cinematic {

enum class Action { reveal, upgradeShow, mergeShow, pick, reroll, banishMode, cancelBanish, banish, pause, resume };
inline constexpr std::array<std::string_view, 10> actionNames = {"reveal", "upgrade_show", "merge_show",    "pick",
                                                                 "reroll", "banish_mode",  "cancel_banish", "banish",
                                                                 "pause",  "resume"};

struct RevealInput {
    double time = 0;
    Action action = Action::pick;
    /// For the three entry points.
    std::string family{};
    std::optional<int> level{};
    /// The hand of a reveal or a reroll, the items of an upgrade show, or the one card of a merge.
    std::vector<RewardCard> cards{};
    /// For `pick` and `banish`.
    int card = 0;
};

struct RevealScript {
    double fps = 30;
    RewardConstants constants{};
    std::vector<Badge> hud{};
    /// In order of time.
    std::vector<RevealInput> inputs{};
};

/// Frame n is at `n / fps` seconds. It is one update by `1 / fps`, then the inputs that are due, then the autopick.
class RevealPlayer {
public:
    /// The script and the registry must outlive the player.
    RevealPlayer(const RevealScript& script, const CinematicRegistry& registry, Viewport viewport);

    /// Plays the next frame, and returns what happened in it. Throws InputError for an input that cannot be applied,
    /// which is then `nextInput`.
    std::vector<RewardEvent> step();

    /// The frame that was played last.
    int frame() const { return frame_; }
    std::size_t nextInput() const { return nextInput_; }
    /// Nothing is running, and no input is still to come.
    bool finished() const;
    const CinematicContext& context() const { return machine_.context(); }

private:
    void apply(const RevealInput& input);

    const RevealScript* script_;
    RewardMachine machine_;
    int frame_ = -1;
    std::size_t nextInput_ = 0;
};

}  // namespace kiln::cinematic

#include "ref/cinematic/script.hpp"

#include <algorithm>

#include "ref/base/parallel.hpp"

namespace kiln::cinematic {

RevealPlayer::RevealPlayer(const RevealScript& script, const CinematicRegistry& registry, Viewport viewport)
    : script_(&script), machine_(registry, viewport, script.constants, script.hud) {}

std::vector<RewardEvent> RevealPlayer::step() {
    const DefaultFloatEnvironment environment;
    ++frame_;
    machine_.updateRewardState(1 / script_->fps);
    const std::vector<RevealInput>& inputs = script_->inputs;
    for (; nextInput_ < inputs.size() && inputs[nextInput_].time <= frame_ / script_->fps; ++nextInput_) {
        apply(inputs[nextInput_]);
    }
    machine_.autopickIfDue();
    return machine_.takeEvents();
}

bool RevealPlayer::finished() const {
    return context().state == RewardState::none && nextInput_ == script_->inputs.size();
}

void RevealPlayer::apply(const RevealInput& input) {
    switch (input.action) {
    case Action::reveal: machine_.startRewardReveal(input.family, input.cards, input.level); break;
    case Action::upgradeShow: {
        std::vector<Badge> items(input.cards.size());
        std::ranges::transform(input.cards, items.begin(), &RewardCard::badge);
        machine_.prepareUpgradeShow(std::move(items));
        machine_.startUpgradeShowOnly(input.family);
        break;
    }
    case Action::mergeShow: machine_.startMergeShow(input.family, input.cards.at(0).badge); break;
    case Action::pick: machine_.pickReward(input.card); break;
    case Action::reroll: machine_.reroll(input.cards); break;
    case Action::banishMode: machine_.setBanishTargeting(true); break;
    case Action::cancelBanish: machine_.setBanishTargeting(false); break;
    case Action::banish: machine_.banish(input.card); break;
    case Action::pause: machine_.setAutopickPaused(true); break;
    case Action::resume: machine_.setAutopickPaused(false); break;
    }
}

}  // namespace kiln::cinematic

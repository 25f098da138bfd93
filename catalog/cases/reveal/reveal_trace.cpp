#include <nlohmann/json.hpp>

#include "catalog/cases/reveal/reveal_file.hpp"
#include "ref/base/parallel.hpp"
#include "ref/cinematic/motion.hpp"

namespace kiln {
namespace {

nlohmann::ordered_json rewardEventRow(const cinematic::RewardEvent& event, int frame) {
    using Kind = cinematic::RewardEvent::Kind;
    const auto row = [frame](std::string_view name, const nlohmann::ordered_json& details) {
        nlohmann::ordered_json members{{"frame", frame}, {"event", name}};
        members.update(details);
        return members;
    };
    switch (event.kind) {
    case Kind::start: return row("start", {{"family", event.name}});
    case Kind::transition: return row("transition", {{"from", stateName(event.from)}, {"to", stateName(event.to)}});
    case Kind::end: return row("end", {{"family", event.name}});
    case Kind::sound: return row("sound", {{"name", event.name}});
    case Kind::particles: return row("particles", {{"count", event.number}});
    case Kind::pick: return row("pick", {{"card", event.number}});
    case Kind::autopick: return row("autopick", {{"card", event.number}});
    case Kind::reroll: return row("reroll", nlohmann::ordered_json::object());
    case Kind::banish: return row("banish", {{"card", event.number}});
    default: return row("ignored", {{"input", event.name}});
    }
}

nlohmann::ordered_json revealFrameRow(const cinematic::CinematicContext& context, int frame) {
    nlohmann::ordered_json row{{"frame", frame}, {"state", stateName(context.state)}, {"timer", context.stateTimer}};
    if (context.state == cinematic::RewardState::none) return row;
    if (context.state == cinematic::RewardState::showing) row["showingTimer"] = context.showingTimer;
    if (const auto countdown = autopickCountdown(context)) row["countdown"] = *countdown;
    if (context.autopickPaused) row["paused"] = true;
    if (context.banishTargeting) row["banishTargeting"] = true;
    if (context.selectedIndex) row["selected"] = *context.selectedIndex;
    for (int card = 0; card < std::ssize(context.choices); ++card) {
        const cinematic::CardPose pose = cardPose(context, card);
        row["cards"].push_back({pose.topLeft.x, pose.topLeft.y, pose.scale, pose.alpha});
    }
    for (const cinematic::Particle& particle : context.particles) {
        row["particles"].push_back({particle.position.x, particle.position.y});
    }
    return row;
}

}  // namespace

std::string revealTrace(const std::string& id, const cinematic::RevealScript& script, const ScriptExtent& extent) {
    const DefaultFloatEnvironment environment;
    TraceWriter trace(id, script.fps, extent, {"states", "events", "frames"});
    cinematic::RewardState state = cinematic::RewardState::none;
    int enteredAt = 0;
    const auto leaveState = [&](int frame) {
        trace.add("states", {{"state", stateName(state)}, {"firstFrame", enteredAt}, {"frames", frame - enteredAt}});
    };

    cinematic::RevealPlayer player = playReveal(script, extent.width, extent.height);
    for (int frame = 0; frame < extent.frameCount; ++frame) {
        for (const cinematic::RewardEvent& event : player.step()) {
            trace.add("events", rewardEventRow(event, frame));
            if (event.kind != cinematic::RewardEvent::Kind::transition) continue;
            if (state != cinematic::RewardState::none || frame > enteredAt) leaveState(frame);
            state = event.to;
            enteredAt = frame;
        }
        trace.add("frames", revealFrameRow(player.context(), frame));
    }
    leaveState(extent.frameCount);
    return trace.text();
}

}  // namespace kiln

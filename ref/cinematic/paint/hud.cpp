#include "ref/cinematic/paint/hud.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace kiln::cinematic {
namespace {

void drawPlanet(const Canvas& canvas) {
    const Path disc = Path::circle({0, 0}, 120);
    drawGlow(canvas, 220, rgb(0x2fb7c9), 0.8);
    canvas.fill(disc, {rgb(0x0b1630)});
    canvas.fill(disc, {rgb(0x2c8fb0), 1, Composite::sourceOver, AlphaGradient{{-85, -85}, {5, 5}}});
}

void drawShip(const Canvas& canvas) {
    const std::array<Vec2, 6> hull = {{{0, -18}, {5, -2}, {15, 11}, {0, 6}, {-15, 11}, {-5, -2}}};
    drawGlow(canvas.translated({0, 15}).scaled(0.5, 1), 20, rgb(0xff9a3c), 1);
    canvas.fill(Path::polygon(hull), {rgb(0xc9d4f2)});
    canvas.fill(Path::ellipse({0, -3}, {2.2, 5}), {rgb(0x2c6fd0)});
}

void drawGeyser(const Canvas& centre, double time, double strength) {
    for (int i = 0; i < 44; ++i) {
        const double laps = time * 1.1 + scatter(i, 0);
        const double age = laps - std::floor(laps);
        const double rise = mix(380, 620, scatter(i, 1));
        const Vec2 at{(scatter(i, 2) - 0.5) * 330 * age, 30 - rise * age + 480 * age * age};
        drawSparkle(centre.translated(at), mix(3, 7, scatter(i, 3)), gold, strength * (1 - age * age));
    }
}

/// The badge as it was before the award, which for a new one is nothing.
void drawBadgeBefore(const Canvas& canvas, Badge badge, double goldFill = 0, double time = 0) {
    if (badge.isNew()) return;
    --badge.level;
    drawBadge(canvas, badge, goldFill, time);
}

void drawBadgeInItsTurn(const Canvas& screen, const CinematicContext& context, const Badge& badge,
                        const BadgePose& pose) {
    const Canvas centre = centredCanvas(screen, context);
    const double onStage = progress(pose.turn, 0.12, 0.25) - progress(pose.turn, 0.8, 0.9);
    drawGlow(centre, 130, rarityColour(badge.rarity), 0.6 * onStage);
    drawGeyser(centre, context.stateTimer, onStage);
    drawShockwave(centre, 150, progress(pose.turn, 0.62, 0.85), gold);
    drawLabel(centre.faded(onStage), badge.name, 80, 20, 400, white);
    if (badge.isNew()) drawLabel(centre.faded(onStage), "NEW", -70, 16, 400, gold);

    const Canvas canvas = artCanvas(screen, context, pose.centre)
                              .scaled(pose.scale * std::abs(math::cos(math::pi * pose.flip)), pose.scale);
    if (pose.flip < 0.5 && !badge.isNew()) {
        drawBadgeBefore(canvas, badge, pose.goldFill, context.stateTimer);
    } else {
        drawBadge(canvas, badge, pose.goldFill * (1 - progress(pose.turn, 0.82, 0.95)), context.stateTimer);
    }
}

/// How far an award's own show has come, from 0 while it waits to 1 once it is in its slot.
double arrivalOf(const CinematicContext& context, int award) {
    switch (context.state) {
    case RewardState::upgradeShow: return badgePose(context, award).turn;
    case RewardState::mergeShow: return 0.5;
    case RewardState::burst: return context.stateTimer >= 0.6 * context.constants.burstTime ? 1 : 0;
    default: return 0;
    }
}

void drawSlot(const Canvas& screen, const CinematicContext& context, int slot) {
    const Canvas canvas = artCanvas(screen, context, hudSlotCentre(context.viewport, slot));
    const Path socket = Path::roundedRect({-14, -14, 28, 28}, 6);
    canvas.fill(socket, {ink, 0.5});
    canvas.stroke(socket, {1}, {steel, 0.5});
    if (slot >= std::ssize(context.hud)) return;

    for (int i = 0; i < std::ssize(context.awards); ++i) {
        const double arrival = arrivalOf(context, i);
        if (context.awards[i].slot != slot || arrival >= 1) continue;
        if (arrival <= 0) drawBadgeBefore(canvas, context.awards[i].badge);
        return;
    }
    drawBadge(canvas, context.hud[slot]);
    if (context.state == RewardState::burst && context.awards.front().slot == slot) {
        const double burstTime = context.constants.burstTime;
        drawShockwave(canvas, 34, progress(context.stateTimer, 0.6 * burstTime, burstTime), gold);
    }
}

}  // namespace

void drawGame(const Canvas& screen, const CinematicContext& context) {
    const auto [width, height] = context.viewport;
    screen.clear(rgb(0x0a0e22));
    drawGlow(artCanvas(screen, context, {0.2 * width, 0.35 * height}).scaled(1.4, 1), 230, rgb(0x43237a), 0.55);
    for (int i = 0; i < 90; ++i) {
        const Canvas star = artCanvas(screen, context, {scatter(i, 0) * width, scatter(i, 1) * height});
        star.fill(Path::circle({0, 0}, mix(0.5, 1.3, scatter(i, 2))), {rgb(0xdfe8ff), mix(0.3, 1, scatter(i, 3))});
    }
    drawPlanet(artCanvas(screen, context, {0.92 * width, 1.02 * height}));
    drawShip(artCanvas(screen, context, {0.24 * width, 0.7 * height}).rotated(0.6));
}

void drawHud(const Canvas& screen, const CinematicContext& context) {
    const int slotCount = std::max(4, static_cast<int>(context.hud.size()));
    for (int slot = 0; slot < slotCount; ++slot) drawSlot(screen, context, slot);
    if (context.state != RewardState::upgradeShow) return;
    for (int i = 0; i < std::ssize(context.awards); ++i) {
        const BadgePose pose = badgePose(context, i);
        if (pose.turn > 0 && pose.turn < 1) drawBadgeInItsTurn(screen, context, context.awards[i].badge, pose);
    }
}

}  // namespace kiln::cinematic

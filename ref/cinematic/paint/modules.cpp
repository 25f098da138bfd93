#include <algorithm>
#include <cmath>

#include "ref/cinematic/paint/art.hpp"
#include "ref/cinematic/paint/painter.hpp"

namespace kiln::cinematic {
namespace {

void drawSunburst(const Canvas& screen, const CinematicContext& context, Rgba colour, int rays) {
    const Canvas centre = centredCanvas(screen, context);
    drawRays(centre, rays, 400, 0.12 * context.time, colour, 0.34);
    drawGlow(centre.scaled(1.7, 1), 190, colour, 0.3);
}

CinematicModule levelUpModule() {
    return {.drawBackdrop = [](const Canvas& screen, const CinematicContext& context) {
        drawSunburst(screen, context, rgb(0x3f86ff), 12);
    }};
}

/// The better the best card, the longer the wait.
void sizeIntroToRarity(RewardState /*from*/, RewardState to, const CinematicContext& context,
                       CinematicControls& controls) {
    if (to != RewardState::slotIntro) return;
    Rarity best = Rarity::common;
    for (const RewardCard& card : context.choices) best = std::max(best, card.badge.rarity);
    controls.setSlotIntroDuration(1 + 0.25 * static_cast<int>(best));
}

/// Cards arrive face down and turn over, in place of the reels.
bool drawTurningCard(const Canvas& canvas, const CinematicContext& context, int card) {
    const double revealTime = revealTimeOf(context, card);
    const double turn = progress(context.stateTimer, revealTime - 0.24, revealTime);
    if (context.state != RewardState::slotIntro || turn >= 1) return false;
    const Canvas turned = canvas.scaled(std::abs(math::cos(math::pi * turn)), 1);
    if (turn < 0.5) {
        drawCardBack(turned, gold);
    } else {
        drawCardFace(turned, context.choices[card]);
    }
    return true;
}

void drawFallingGlitter(const Canvas& screen, const CinematicContext& context) {
    if (context.state != RewardState::showing) return;
    for (int i = 0; i < 28; ++i) {
        const double laps = context.stateTimer * mix(0.25, 0.5, scatter(i, 1)) - scatter(i, 2) * 0.5;
        if (laps < 0) continue;
        const double fall = laps - std::floor(laps);
        const ScreenPoint at{scatter(i, 0) * context.viewport.width, fall * context.viewport.height};
        drawSparkle(artCanvas(screen, context, at).rotated(3 * laps), mix(2.5, 5, scatter(i, 3)), gold, 1 - fall);
    }
}

CinematicModule treasureModule() {
    return {.onStateTransition = sizeIntroToRarity,
            .drawBackdrop = [](const Canvas& screen,
                               const CinematicContext& context) { drawSunburst(screen, context, rgb(0xe8912a), 18); },
            .drawCardOverride = drawTurningCard,
            .drawOverlay = drawFallingGlitter};
}

/// Two of the old level spiral together and leave one of the new, which then goes to its slot.
void drawMerge(const Canvas& screen, const CinematicContext& context) {
    const Award& award = context.awards.front();
    const Rgba colour = rarityColour(award.badge.rarity);
    const double t = progress(context.stateTimer, 0, context.constants.mergeTime);
    const Canvas centre = centredCanvas(screen, context);
    if (const double closing = progress(t, 0, 0.45); closing < 1) {
        Badge part = award.badge;
        part.level = std::max(1, part.level - 1);
        drawGlow(centre, 120 * closing, colour, closing);
        for (const double side : {0.0, math::pi}) {
            const Vec2 offset = 130 * (1 - closing * closing) * direction(side + 4 * closing * closing);
            drawBadge(centre.translated(offset).scaled(2.4 * cardEase(progress(t, 0, 0.1))), part);
        }
        return;
    }
    const double leaving = easeInOut(progress(t, 0.85, 1));
    const Canvas fanfare = centre.faded(1 - leaving);
    drawRays(fanfare, 10, 220, t, colour, 0.6);
    drawGlow(fanfare, 150, colour, 0.7);
    drawShockwave(centre, 170, progress(t, 0.45, 0.8), white);
    drawLabel(fanfare, award.badge.name, 84, 20, 400, white);

    const ScreenPoint slot = hudSlotCentre(context.viewport, award.slot);
    const ScreenPoint at{mix(context.viewport.width / 2, slot.x, leaving),
                         mix(context.viewport.height / 2, slot.y, leaving)};
    const double size = mix(2.4, 3.6, cardEase(progress(t, 0.45, 0.6)));
    drawBadge(artCanvas(screen, context, at).scaled(mix(size, 1, leaving)), award.badge);
    drawGlow(centre, 200, white, 1 - progress(t, 0.45, 0.58));
}

}  // namespace

const CinematicRegistry& shippedCinematics() {
    static const CinematicRegistry registry{.byFamily = {{"level_up", levelUpModule()}, {"treasure", treasureModule()}},
                                            .fallback = {.drawBackdrop =
                                                             [](const Canvas& screen, const CinematicContext& context) {
                                                                 drawGlow(centredCanvas(screen, context).scaled(1.7, 1),
                                                                          220, rgb(0x6a4fd8), 0.5);
                                                             }},
                                            .merge = {.draw = drawMerge}};
    return registry;
}

}  // namespace kiln::cinematic

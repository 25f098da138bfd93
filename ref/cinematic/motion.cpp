#include "ref/cinematic/motion.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "ref/math/elementary.hpp"

namespace kiln::cinematic {
namespace {

// The game deals three cards. A fourth and a fifth keep its beat, and come from the sides of the first two.
constexpr std::array<ScreenPoint, 3> cardOrigins = {{{-1.4, 0.2}, {0, -1.4}, {1.4, 0.2}}};
constexpr std::array<double, mostCards> cardArrive = {0.05, 0.23, 0.41, 0.59, 0.77};
constexpr double cardTravel = 0.22;

constexpr int goldDustCount = 32;
constexpr double goldDustDriftTime = 0.15;
constexpr double goldDustDrag = 0.92;

ScreenPoint between(ScreenPoint from, ScreenPoint to, double t) { return {mix(from.x, to.x, t), mix(from.y, to.y, t)}; }

ScreenPoint topCentre(const CinematicContext& context) {
    return {(context.viewport.width - context.layout.cardWidth) / 2, context.viewport.height * 0.06};
}

CardPose flyingIn(const CinematicContext& context, int card, ScreenPoint rest) {
    const double t = std::clamp((context.stateTimer - cardArrive[card]) / cardTravel, 0.0, 1.0);
    const ScreenPoint origin = cardOrigins[card % cardOrigins.size()];
    const double away = 1 - cardEase(t);
    return {{rest.x + origin.x * context.viewport.width * away, rest.y + origin.y * context.viewport.height * away},
            mix(0.6, 1, t),
            std::min(1.0, t * 2)};
}

CardPose fadingOut(const CinematicContext& context, int card, ScreenPoint rest) {
    const double t = context.stateTimer;
    if (context.vanishIndex == card) {
        const double left = 1 - progress(t, 0, context.constants.vanishTime);
        return {rest, left, left};
    }
    return {rest, 1 + t * 0.5, 1 - progress(t, 0, context.constants.fadeOutTime)};
}

CardPose flyingToCentre(const CinematicContext& context, int card, ScreenPoint rest) {
    const double t = progress(context.stateTimer, 0, context.constants.flyCenterTime);
    if (context.selectedIndex == card) return {between(rest, topCentre(context), easeInOut(t))};
    return {rest, 1 - 0.3 * t, std::max(0.0, 1 - 2 * t)};
}

}  // namespace

double artScale(Viewport viewport) { return std::min(viewport.width / 640, viewport.height / 360); }

CardLayout cardLayout(Viewport viewport, int cardCount) {
    const double scale = artScale(viewport) * (cardCount > 4 ? 0.8125 : 1);
    const double width = cardArtWidth * scale;
    const double height = cardArtHeight * scale;
    const double pitch = width + 20 * scale;
    const double handWidth = pitch * (cardCount - 1) + width;
    return {width, height, {(viewport.width - handWidth) / 2, (viewport.height - height) / 2 + 12 * scale}, pitch};
}

ScreenPoint hudSlotCentre(Viewport viewport, int slot) {
    const double scale = artScale(viewport);
    const int row = slot / 4;
    return {(26 + 36 * (slot % 4)) * scale, (26 + 36 * row) * scale};
}

double progress(double value, double start, double end) {
    if (value >= end) return 1;
    return value <= start ? 0 : (value - start) / (end - start);
}

double cardEase(double t) {
    constexpr double overshoot = 1.08;
    constexpr double peakAt = 0.7;
    if (t >= peakAt) return mix(overshoot, 1, easeInOut(progress(t, peakAt, 1)));
    const double left = 1 - t / peakAt;
    return overshoot * (1 - left * left);
}

double easeInOut(double t) { return t < 0.5 ? 2 * t * t : 1 - 2 * (1 - t) * (1 - t); }

CardPose cardPose(const CinematicContext& context, int card) {
    const ScreenPoint rest{context.layout.topLeft.x + card * context.layout.pitch, context.layout.topLeft.y};
    const CardPose hidden{.topLeft = rest, .alpha = 0};
    switch (context.state) {
    case RewardState::slotIntro: return flyingIn(context, card, rest);
    case RewardState::slotLock: return {rest, 1 + 0.05 * math::sin(context.stateTimer * 20)};
    case RewardState::shine:
    case RewardState::showing: return {rest};
    case RewardState::fadeout: return fadingOut(context, card, rest);
    case RewardState::flyCenter: return flyingToCentre(context, card, rest);
    case RewardState::burst: return context.selectedIndex == card ? CardPose{topCentre(context)} : hidden;
    default: return hidden;
    }
}

std::vector<Particle> spawnGoldDust(const CinematicContext& context) {
    const ScreenPoint centre{context.viewport.width / 2, topCentre(context).y + context.layout.cardHeight / 2};
    const double fastest = context.constants.particleSpeed * artScale(context.viewport);
    std::vector<Particle> dust;
    for (int i = 0; i < goldDustCount; ++i) {
        // Steps of 13 in 32 scatter the speeds around the ring with no random generator to agree on.
        const double speed = fastest * mix(0.35, 1, (i * 13 % goldDustCount) / (goldDustCount - 1.0));
        const double angle = math::tau * i / goldDustCount;
        dust.push_back({centre, {speed * math::cos(angle), speed * math::sin(angle)}});
    }
    return dust;
}

void moveGoldDust(CinematicContext& context) {
    const ScreenPoint target = hudSlotCentre(context.viewport, context.awards.front().slot);
    const double force = std::min(800.0, 400 + context.stateTimer * 600);
    for (auto& [position, velocity] : context.particles) {
        if (context.stateTimer > goldDustDriftTime) {
            const double dx = target.x - position.x;
            const double dy = target.y - position.y;
            const double distance = std::max(1.0, std::sqrt(dx * dx + dy * dy));
            velocity.x = (velocity.x + dx / distance * force * context.dt) * goldDustDrag;
            velocity.y = (velocity.y + dy / distance * force * context.dt) * goldDustDrag;
        }
        position.x += velocity.x * context.dt;
        position.y += velocity.y * context.dt;
    }
}

double upgradeItemTime(int itemCount, const RewardConstants& constants) {
    return itemCount <= 3 ? constants.upgradeItemRefTime : std::max(0.55, 6.0 / itemCount);
}

BadgePose badgePose(const CinematicContext& context, int item) {
    const Award& award = context.awards[item];
    const double itemTime = upgradeItemTime(static_cast<int>(context.awards.size()), context.constants);
    const double turn = progress(context.stateTimer, item * itemTime, (item + 1) * itemTime);

    const double out = cardEase(progress(turn, 0, 0.2)) - easeInOut(progress(turn, 0.85, 1));
    const double breathing = 1 + 0.03 * out * math::sin(context.stateTimer * 6);
    const ScreenPoint screenCentre{context.viewport.width / 2, context.viewport.height / 2};
    return {.centre = between(hudSlotCentre(context.viewport, award.slot), screenCentre, out),
            .scale = mix(1, 3.6, out) * breathing,
            .turn = turn,
            .goldFill = award.badge.isNew() ? 0 : progress(turn, 0.3, 0.55),
            .flip = progress(turn, 0.55, 0.7)};
}

}  // namespace kiln::cinematic

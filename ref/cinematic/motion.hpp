// Where cards, badges and gold dust are at a moment of a reveal.
#pragma once

#include <vector>

#include "ref/cinematic/context.hpp"

namespace kiln::cinematic {

/// Art is designed for a viewport of 640 by 360, in which a card of a small hand has this size.
inline constexpr double cardArtWidth = 132;
inline constexpr double cardArtHeight = 184;

/// Pixels per unit of art.
double artScale(Viewport viewport);

CardLayout cardLayout(Viewport viewport, int cardCount);
ScreenPoint hudSlotCentre(Viewport viewport, int slot);

/// How far `value` is from `start` to `end`, held to 0 and 1.
double progress(double value, double start, double end);
inline double mix(double from, double to, double t) { return from + (to - from) * t; }

/// From 0 up to 1.08 at t = 0.7, and back to 1.
double cardEase(double t);
double easeInOut(double t);

struct CardPose {
    /// Of the card at scale 1. It scales about its centre.
    ScreenPoint topLeft{};
    double scale = 1;
    double alpha = 1;
};

CardPose cardPose(const CinematicContext& context, int card);

/// The dust that leaves the centre of the selected card.
std::vector<Particle> spawnGoldDust(const CinematicContext& context);
/// One update's worth of drift, or of attraction to the award's HUD slot. The timer has already advanced.
void moveGoldDust(CinematicContext& context);

/// The seconds that each of `itemCount` items gets in an upgrade show.
double upgradeItemTime(int itemCount, const RewardConstants& constants);

struct BadgePose {
    ScreenPoint centre{};
    /// 1 is its size in the HUD.
    double scale = 1;
    /// How far through its turn the item is: 0 while it waits, and 1 once it is back.
    double turn = 0;
    /// How much of it the liquid gold covers, from the bottom.
    double goldFill = 0;
    /// It is edge-on at 0.5, and shows the new level from then on.
    double flip = 0;
};

/// For one of the context's awards in `upgrade_show`.
BadgePose badgePose(const CinematicContext& context, int item);

}  // namespace kiln::cinematic

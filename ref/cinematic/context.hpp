// The whole state of a reveal at one moment. Modules read it, and the painter draws a frame from it alone.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ref/cinematic/reward.hpp"

namespace kiln::cinematic {

/// In pixels of the viewport, y downwards.
struct ScreenPoint {
    double x = 0;
    double y = 0;
};

struct Viewport {
    double width = 640;
    double height = 360;
};

/// The hand at rest: a centred row.
struct CardLayout {
    double cardWidth = 0;
    double cardHeight = 0;
    /// Of the first card.
    ScreenPoint topLeft{};
    /// From one card to the next.
    double pitch = 0;
};

struct Particle {
    ScreenPoint position{};
    /// In pixels a second.
    ScreenPoint velocity{};
};

/// A badge on its way into the HUD.
struct Award {
    Badge badge{};
    int slot = 0;
};

struct CinematicContext {
    RewardConstants constants{};
    Viewport viewport{};

    /// Seconds since the reveal started.
    double time = 0;
    /// Of the last update.
    double dt = 0;
    RewardState state = RewardState::none;
    double stateTimer = 0;
    /// The dwell of `slot_intro` in this reveal.
    double slotIntroTime = 0;

    std::string family{};
    std::optional<int> level{};
    std::vector<RewardCard> choices{};
    CardLayout layout{};
    std::optional<int> selectedIndex{};

    double showingTimer = 0;
    bool autopickPaused = false;
    bool banishTargeting = false;
    /// The card that is being banished.
    std::optional<int> vanishIndex{};

    /// By slot. A reward is here from the moment that it is given, while its show is still to come.
    std::vector<Badge> hud{};
    /// What this reveal gave, in the order in which it is shown.
    std::vector<Award> awards{};
    std::vector<Particle> particles{};
};

}  // namespace kiln::cinematic

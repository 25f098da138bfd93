// What a reward reveal is made of: its states, its cards and its constants.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::cinematic {

enum class RewardState {
    none,
    announce,
    slotIntro,
    slotLock,
    shine,
    showing,
    fadeout,
    flyCenter,
    burst,
    upgradeShow,
    mergeShow
};
inline constexpr std::array<std::string_view, 11> stateNames = {"none",  "announce",     "slot_intro", "slot_lock",
                                                                "shine", "showing",      "fadeout",    "fly_center",
                                                                "burst", "upgrade_show", "merge_show"};

inline std::string_view stateName(RewardState state) { return stateNames[static_cast<std::size_t>(state)]; }

/// Decides where a pick leads.
enum class RewardType {
    /// `fly_center`, then a burst of gold dust.
    upgrade,
    /// `fly_center`, then a coin flip with no dust.
    weapon,
    /// `fadeout`.
    instant,
    /// `upgrade_show` of the card's items.
    bundle,
    /// `merge_show`.
    merge
};
inline constexpr std::array<std::string_view, 5> rewardTypeNames = {"upgrade", "weapon", "instant", "bundle", "merge"};

enum class Rarity { common, uncommon, rare, epic, legendary };
inline constexpr std::array<std::string_view, 5> rarityNames = {"common", "uncommon", "rare", "epic", "legendary"};

enum class Icon { star, bolt, shield, heart, flame, crosshair, gem, missile, cog };
inline constexpr std::array<std::string_view, 9> iconNames = {"star",      "bolt", "shield",  "heart", "flame",
                                                              "crosshair", "gem",  "missile", "cog"};

/// Something that the player owns or is given, as the HUD shows it.
struct Badge {
    std::string name{};
    Icon icon = Icon::star;
    Rarity rarity = Rarity::common;
    int level = 1;

    bool isNew() const { return level == 1; }
};

struct RewardCard {
    /// With the level that picking it gives.
    Badge badge{};
    RewardType type = RewardType::upgrade;
    std::string text{};
    /// What a bundle holds.
    std::vector<Badge> items{};
};

inline constexpr int mostCards = 5;

/// Times are in seconds.
struct RewardConstants {
    // The game's.
    double announceTime = 0.4;
    double slotIntroTime = 2.5;
    double slotLockTime = 0.05;
    double shineTime = 0.10;
    double autopickIdle = 5.0;
    double autopickCountdown = 5.0;
    double fadeOutTime = 0.6;
    double flyCenterTime = 0.38;
    double burstTime = 0.72;
    double upgradeItemRefTime = 2.20;

    // bitkiln's own.
    double upgradeHoldTime = 0.4;
    double mergeTime = 1.6;
    double vanishTime = 0.35;
    /// Of the fastest gold dust, in pixels a second in a viewport of 640 by 360.
    double particleSpeed = 320;
};

}  // namespace kiln::cinematic

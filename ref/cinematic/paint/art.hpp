// The pieces that the painter and the modules draw with. Each is centred on the canvas's origin, in units of art.
#pragma once

#include <string_view>

#include "ref/cinematic/motion.hpp"
#include "ref/raster/canvas.hpp"

namespace kiln::cinematic {

inline constexpr Rgba white = rgb(0xffffff);
inline constexpr Rgba gold = rgb(0xffcf4d);
inline constexpr Rgba ink = rgb(0x090c1a);
inline constexpr Rgba panel = rgb(0x171d38);
inline constexpr Rgba steel = rgb(0x66739f);
inline constexpr Rgba danger = rgb(0xff5468);

inline constexpr Rect cardRect{-cardArtWidth / 2, -cardArtHeight / 2, cardArtWidth, cardArtHeight};

Rgba rarityColour(Rarity rarity);

/// Of radius 1, for an even-odd fill.
Path iconPath(Icon icon);
Path starPath(int points, double outerRadius, double innerRadius);

/// A canvas in units of art whose origin is a point of the viewport.
Canvas artCanvas(const Canvas& screen, const CinematicContext& context, ScreenPoint origin);
Canvas centredCanvas(const Canvas& screen, const CinematicContext& context);

/// A number from 0 to 1 that is evenly spread over `index`, and unrelated between streams 0 to 3.
double scatter(int index, int stream);

/// Adds light that falls smoothly to nothing at `radius`.
void drawGlow(const Canvas& canvas, double radius, Rgba colour, double opacity);
void drawRays(const Canvas& canvas, int count, double length, double angle, Rgba colour, double opacity);
void drawSparkle(const Canvas& canvas, double radius, Rgba colour, double opacity);
/// A ring that spreads and fades as `t` goes from 0 to 1.
void drawShockwave(const Canvas& canvas, double radius, double t, Rgba colour);
/// One line, made smaller where it would be wider than `width`.
void drawLabel(const Canvas& canvas, std::string_view text, double y, double size, double width, Rgba colour,
               bool bold = true);

/// As in the HUD. Gold covers `goldFill` of it from the bottom, with a surface that ripples with `time`.
void drawBadge(const Canvas& canvas, const Badge& badge, double goldFill = 0, double time = 0);

void drawCardFace(const Canvas& canvas, const RewardCard& card);
void drawCardBack(const Canvas& canvas, Rgba trim);
/// A card whose reel still spins, `position` icons from where it started.
void drawCardReel(const Canvas& canvas, double position);
Path cardOutline();

/// The time in `slot_intro` at which a card shows what it is. They do so from left to right.
double revealTimeOf(const CinematicContext& context, int card);

}  // namespace kiln::cinematic

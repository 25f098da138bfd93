// What is on the screen with or without a reveal: a stand-in for the game, and the HUD's badges.
#pragma once

#include "ref/cinematic/paint/art.hpp"

namespace kiln::cinematic {

void drawGame(const Canvas& screen, const CinematicContext& context);

/// In `upgrade_show` the badges themselves are what moves.
void drawHud(const Canvas& screen, const CinematicContext& context);

}  // namespace kiln::cinematic

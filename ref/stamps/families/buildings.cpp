#include "ref/stamps/families/buildings.hpp"

#include <algorithm>
#include <cmath>

#include "ref/stamps/families/silhouette.hpp"
#include "ref/stamps/families/variants.hpp"

namespace kiln::stamps {
namespace {

/// Lays out parts on whole pixels, so that walls are crisp. Rolled lengths are shares of the canvas.
class Architect {
public:
    Architect(double size, double seed) : size_(size), dice_("building", seed) {}

    BuildingPlan plan() {
        // Towers are narrow and halls are wide.
        const double tallness = dice_.spread("tallness", 0, 1);
        const double width = 2 * px((0.5 - 0.28 * tallness + dice_.around("width", 0.05)) / 2);
        const double height = px(0.34 + 0.4 * tallness);
        plan_.body = standingOn(size_ / 2, size_ - marginPx, width, height);

        const int pipes = dice_.count("pipes", 0, 3);
        for (int i = 0; i < pipes; ++i) addPipe(dice_.part("pipe", i), (i + 0.5) / pipes);
        for (int i = 0; i < dice_.count("greebles", 0, 2); ++i) addGreeble(dice_.part("greeble", i), i);
        if (dice_.chance("has roof cap", 0.7)) addRoofCap(dice_.part("roof cap"));
        if (dice_.chance("has mast", 0.6)) addMast(dice_.part("mast"));
        return plan_;
    }

private:
    double px(double share) const { return std::round(share * size_); }

    Rect clamped(double left, double top, double right, double bottom) const {
        const auto inside = [&](double at) {
            return std::clamp(std::round(at), buildingClearancePx, size_ - buildingClearancePx);
        };
        const double x = inside(std::min(left, right));
        return {x, inside(top), inside(std::max(left, right)) - x, inside(bottom) - inside(top)};
    }

    Rect standingOn(double middle, double floor, double width, double height) const {
        return clamped(middle - width / 2, floor - height, middle + width / 2, floor);
    }

    double wall(double side) const { return side < 0 ? plan_.body.x : plan_.body.right(); }

    /// `storey` keeps the pipes of one building apart: 0 is the roof and 1 is the ground.
    void addPipe(const Dice& dice, double storey) {
        const double side = dice.side("side");
        const double y = plan_.body.y + plan_.body.height * (0.1 + 0.75 * storey + dice.around("height", 0.05));
        const double half = px(dice.between("thickness", 0.018, 0.028));
        const double capStart = wall(side) + side * px(dice.between("length", 0.04, 0.13));
        const double capEnd = capStart + side * px(dice.between("cap width", 0.025, 0.05));
        const double capHalf = half + px(dice.between("cap height", 0.01, 0.022));
        plan_.pipes.push_back(
            {clamped(wall(side), y - half, capStart, y + half), clamped(capStart, y - capHalf, capEnd, y + capHalf)});
    }

    /// The second greeble takes the side that the first left free.
    void addGreeble(const Dice& dice, int index) {
        const double side = dice_.side("greeble side") * (index == 0 ? 1 : -1);
        const Rect& body = plan_.body;
        if (dice.chance("on the roof", 0.55)) {
            const bool chimney = dice.chance("chimney", 0.5);
            const double width = px(chimney ? 0.04 : dice.between("width", 0.08, 0.11));
            const double height = px(chimney ? dice.between("height", 0.13, 0.2) : dice.between("height", 0.05, 0.08));
            const double radius = chimney ? 0 : width / 2;
            const double middle = wall(side) - side * (width / 2 + px(0.015));
            plan_.greebles.push_back({standingOn(middle, body.y + radius, width, height + radius), radius});
        } else {
            const double end = wall(side) + side * px(dice.between("width", 0.07, 0.14));
            const double top = body.bottom() - body.height * dice.between("height", 0.2, 0.5);
            plan_.greebles.push_back({clamped(wall(side), top, end, body.bottom())});
        }
    }

    void addRoofCap(const Dice& dice) {
        Rect below = plan_.body;
        const double shift = dice.chance("off centre", 0.5) ? dice.around("shift", 0.45) : 0;
        for (int i = 0; i < dice.count("steps", 2, 3); ++i) {
            const Dice step = dice.part("step", i);
            const double width = below.width * step.between("width", 0.58, 0.78);
            const double middle = below.x + below.width / 2 + shift * (below.width - width);
            below = standingOn(middle, below.y, width, px(step.between("height", 0.025, 0.055)));
            plan_.roofCap.push_back(below);
        }
    }

    void addMast(const Dice& dice) {
        const Rect roof = plan_.roofCap.empty() ? plan_.body : plan_.roofCap.back();
        const double x =
            std::round(roof.x + roof.width * (0.5 + (plan_.roofCap.empty() ? dice.around("place", 0.25) : 0)));
        const double height = std::min(px(dice.between("height", 0.16, 0.28)), roof.y - marginPx);
        plan_.mast = {standingOn(x, roof.y, 2, height), standingOn(x, roof.y, 4, height * 0.4)};
        for (int i = 0; i < dice.count("crossbars", 0, 2); ++i) {
            plan_.mast.push_back(standingOn(x, roof.y - height * (0.58 + 0.18 * i), 14 - 4 * i, 2));
        }
    }

    double size_;
    VariantDice dice_;
    BuildingPlan plan_;
};

}  // namespace

BuildingPlan planBuilding(double size, double seed) { return Architect(size, seed).plan(); }

StampShape buildingVariant(double size, double seed) {
    const BuildingPlan plan = planBuilding(size, seed);
    Path path = Path::rect(plan.body);
    for (const auto& pipe : plan.pipes) path.add(Path::rect(pipe.shaft)).add(Path::rect(pipe.cap));
    for (const auto& greeble : plan.greebles) path.add(Path::roundedRect(greeble.box, greeble.radius));
    for (const Rect& step : plan.roofCap) path.add(Path::rect(step));
    for (const Rect& piece : plan.mast) path.add(Path::rect(piece));
    return {path};
}

}  // namespace kiln::stamps

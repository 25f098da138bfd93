#include "ref/zones/level.hpp"

#include "ref/base/parallel.hpp"

namespace kiln {
namespace {

class ZoneRenderer final : public Renderer {
public:
    ZoneRenderer(const Level& level, const ZonePalette& palette)
        : grid_(buildZoneGrid(level)), illumination_(level.illumination), palette_(palette) {}

    Image frame(int /*index*/) override {
        Image image(grid_.lattice.cols, grid_.lattice.rows);
        parallelFor(image.height(), [&](int row) { drawRow(row, image.view().row(row)); });
        return image;
    }

    bool drawsBands() const override { return true; }

    void band(int /*firstFrame*/, int top, std::span<const ImageView> targets) const override {
        const DefaultFloatEnvironment environment;
        for (const ImageView& target : targets) {
            for (int y = 0; y < target.height; ++y) drawRow(top + y, target.row(y));
        }
    }

private:
    void drawRow(int row, std::span<Rgba> pixels) const {
        const Lattice& lattice = grid_.lattice;
        for (int col = 0; col < lattice.cols; ++col) {
            ZoneType zone = grid_.at(col, row);
            if (zone != ZoneType::wilds && !illumination_.empty()) {
                zone = lookupZone(lattice.centreX(col), lattice.centreY(row), grid_, illumination_);
            }
            pixels[col] = palette_[static_cast<std::size_t>(zone)];
        }
    }

    ZoneGrid grid_;
    IlluminationMap illumination_;
    ZonePalette palette_;
};

}  // namespace

ZoneGrid buildZoneGrid(const Level& level) {
    ZoneGrid grid = buildZoneGrid(level.layout, level.bounds, level.cellSize);
    grid.prefilterMargin = level.prefilterMargin;
    return grid;
}

std::unique_ptr<Renderer> openZoneRenderer(const Level& level, const ZonePalette& palette) {
    return std::make_unique<ZoneRenderer>(level, palette);
}

}  // namespace kiln

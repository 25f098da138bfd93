// The rasterizer beside Cairo on one thread, and the blur against its radius. The two renderers take turns within each
// iteration, so `times_cairo` holds on a busy machine too.
#include <benchmark/benchmark.h>

#include <ctime>
#include <functional>
#include <vector>

#include "catalog/cases/backdrop/backdrop_file.hpp"
#include "catalog/cases/kinds.hpp"
#include "ref/base/parallel.hpp"
#include "ref/image/alpha.hpp"
#include "ref/image/blur.hpp"
#include "tests/support/cairo_path.hpp"

namespace kiln {
namespace {

class CairoTarget {
public:
    explicit CairoTarget(Image& image) : surface_(test::cairoSurfaceOf(image)), cairo_(cairo_create(surface_)) {}
    CairoTarget(const CairoTarget&) = delete;
    CairoTarget& operator=(const CairoTarget&) = delete;
    ~CairoTarget() {
        cairo_destroy(cairo_);
        cairo_surface_destroy(surface_);
    }

    operator cairo_t*() const { return cairo_; }

private:
    cairo_surface_t* surface_;
    cairo_t* cairo_;
};

double cpuSecondsOf(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void raceCairo(benchmark::State& state, const std::function<void()>& ours, const std::function<void()>& cairos) {
    double ourSeconds = 0;
    double cairoSeconds = 0;
    withThreads(1, [&] {
        while (state.KeepRunning()) {
            ourSeconds += cpuSecondsOf(ours);
            cairoSeconds += cpuSecondsOf(cairos);
        }
    });
    state.counters["ours_ms"] = {1000 * ourSeconds, benchmark::Counter::kAvgIterations};
    state.counters["cairo_ms"] = {1000 * cairoSeconds, benchmark::Counter::kAvgIterations};
    state.counters["times_cairo"] = cairoSeconds / ourSeconds;
}

/// Every variant at its bake size, in flat colour. Cairo keeps its default tolerance, which is 38 times as coarse.
void fillStampPaths(benchmark::State& state, std::span<const StampFamily> families) {
    std::vector<Path> paths;
    for (const StampFamily& family : families) {
        for (int i = 0; i < getFamilyInfo(family).variantCount; ++i) paths.push_back(variantShape(family, i).path);
    }
    Image image(256, 256);
    const Canvas canvas(image.view());
    const CairoTarget cairo(image);
    raceCairo(
        state,
        [&] {
            for (const Path& path : paths) canvas.fill(path, {});
        },
        [&] {
            for (const Path& path : paths) {
                test::appendToCairo(cairo, path);
                cairo_fill(cairo);
            }
        });
}

void paintWithCairo(cairo_t* cairo, const BackdropSprite& sprite, double opacity) {
    cairo_surface_t* surface = test::cairoSurfaceOf(const_cast<Image&>(*sprite.image));
    const Transform& m = sprite.placement;
    const cairo_matrix_t matrix{m(0, 0), m(1, 0), m(0, 1), m(1, 1), m(0, 2), m(1, 2)};
    cairo_set_matrix(cairo, &matrix);
    cairo_set_source_surface(cairo, surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_BILINEAR);
    cairo_paint_with_alpha(cairo, opacity);
    cairo_surface_destroy(surface);
}

/// The baked stamps of a backdrop's first frame, at 1920 by 1080.
void drawBackdropSprites(benchmark::State& state, const Definition& definition) {
    const Backdrop backdrop = readBackdropFile(definition).backdrop;
    const BackdropView view{1920, 1080, 1920.0 / backdrop.camera.width, cameraAt(backdrop.camera, 0)};
    StampCache cache;
    BackdropFrame frame = layOutBackdrop(backdrop, view, cache);
    for (LayerFrame& layer : frame.layers) layer.ground.reset();
    Image image(view.width, view.height);
    const Canvas canvas(image.view());
    const CairoTarget cairo(image);
    raceCairo(
        state, [&] { drawBackdrop(frame, canvas); },
        [&] {
            canvas.clear(premultiplied(frame.sky));
            for (const LayerFrame& layer : frame.layers) {
                for (const BackdropSprite& sprite : layer.sprites) paintWithCairo(cairo, sprite, layer.opacity);
            }
        });
}

void blurByRadius(benchmark::State& state) {
    Image image(1024, 1024, {40, 80, 120, 160});
    withThreads(1, [&] {
        while (state.KeepRunning()) gaussianBlur(image.view(), static_cast<double>(state.range(0)));
    });
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(image.pixels().size()));
}

BENCHMARK(blurByRadius)->Name("raster/blur")->RangeMultiplier(2)->Range(1, 256)->Unit(benchmark::kMillisecond);

[[maybe_unused]] const bool rasterRacesRegistered = [] {
    benchmark::RegisterBenchmark("raster/paths/all", fillStampPaths, builtInFamilies());
    for (const StampFamily& family : builtInFamilies()) {
        benchmark::RegisterBenchmark(("raster/paths/" + family.id).c_str(), fillStampPaths, std::span(&family, 1));
    }
    for (const Definition& definition : loadDefinitions(Project::builtIn(), kindNamed("backdrop")).found) {
        benchmark::RegisterBenchmark(("raster/sprites/" + definition.id()).c_str(), drawBackdropSprites, definition);
    }
    return true;
}();

}  // namespace
}  // namespace kiln

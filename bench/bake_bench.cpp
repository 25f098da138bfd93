// Shading and encoding apart, and a definition to a PNG on disk against GL with stb_image_write.
#include <benchmark/benchmark.h>

#include "catalog/cases/bake_case.hpp"
#include "catalog/cases/selection.hpp"
#include "gl/context.hpp"
#include "ref/bake/bands.hpp"
#include "ref/bake/pixel_hash.hpp"
#include "ref/bake/staged_folder.hpp"
#include "ref/image/png.hpp"
#include "ref/image/png_stream.hpp"

namespace kiln {
namespace {

CasePointer shippedBackground(const std::string& id) {
    return selectCases(Project::builtIn(), std::array{"background/" + id}).cases.front();
}

Image firstFrameOf(const std::string& id) {
    return shippedBackground(id)->sequences({.width = 1024}).front().open(Backend::ref)->frame(0);
}

void countPixels(benchmark::State& state, double pixels, double fileBytes = 0) {
    state.counters["pixels"] = {pixels, benchmark::Counter::kIsIterationInvariantRate};
    if (fileBytes > 0) state.counters["bytes_per_pixel"] = fileBytes / pixels;
}

void encodeInStrips(benchmark::State& state, const std::string& id) {
    const Image frame = firstFrameOf(id);
    std::size_t bytes = 0;
    for ([[maybe_unused]] auto _ : state) {
        bytes = 0;
        for (int top = 0; top < frame.height(); top += bandRows) {
            bytes += compressStrip(frame.view().part(0, top, frame.width(), bandRows)).chunk.size();
        }
    }
    countPixels(state, frame.pixels().size(), bytes);
}

void encodeWithStb(benchmark::State& state, const std::string& id) {
    const Image frame = firstFrameOf(id);
    std::size_t bytes = 0;
    for ([[maybe_unused]] auto _ : state) bytes = encodePng(frame).size();
    countPixels(state, frame.pixels().size(), bytes);
}

void hashPixels(benchmark::State& state) {
    const Image frame(1024, 1024);
    for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(hashFrame(frame));
    countPixels(state, frame.pixels().size());
}

/// The arguments are the size and the number of frames.
void shadeFlipbook(benchmark::State& state, const std::string& id) {
    const Sequence sequence =
        shippedBackground(id)->sequences({.width = state.range(0), .frameCount = state.range(1)}).front();
    const std::unique_ptr<Renderer> renderer = sequence.open(Backend::ref);
    for ([[maybe_unused]] auto _ : state) {
        forEachBand(sequence, *renderer, 0, sequence.frameCount, [](int, int, std::span<const ImageView>) {});
    }
    countPixels(state, 1.0 * sequence.width * sequence.height * sequence.frameCount);
}

/// From reading the definition to the files in place.
void bakeToDisk(benchmark::State& state, const BakeOptions& options) {
    const std::optional<std::string> noGl = options.backend == Backend::gl ? gl::whyUnavailable() : std::nullopt;
    if (noGl) return state.SkipWithError(noGl->c_str());
    const CaseOptions size{.width = 1024, .frameCount = 16};
    const StagedFolder folder(std::filesystem::temp_directory_path());
    BakedCase baked;
    for ([[maybe_unused]] auto _ : state) baked = bakeCase(*shippedBackground("nebula"), size, options, folder.path());
    countPixels(state, pixelsToBake(*shippedBackground("nebula"), size, options), file_size(baked.files.front()));
}

BENCHMARK_CAPTURE(encodeInStrips, clouds, "nebula")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(encodeWithStb, clouds, "nebula")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(encodeInStrips, lines, "circuit-board")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(encodeWithStb, lines, "circuit-board")->Unit(benchmark::kMillisecond);
BENCHMARK(hashPixels)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(shadeFlipbook, clouds, "nebula")
    ->Args({1024, 1})
    ->Args({512, 16})
    ->Args({1024, 16})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(bakeToDisk, ref_fast, {})->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(bakeToDisk, gl_stb, {.backend = Backend::gl, .encoder = Encoder::stb})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace kiln

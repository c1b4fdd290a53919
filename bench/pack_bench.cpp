#include <cmath>
#include <random>

#include <benchmark/benchmark.h>

#include "base/parallel.hpp"
#include "heap.hpp"
#include "sinew/pack/packing.hpp"

namespace sinew::bench {
namespace {

/// A root with limbs of `links` joints, each a metre long. Every joint sways in its own way.
Character swaying_limbs(Index joints, Index links, Index frames) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> number(-1, 1);
    const auto vector = [&] { return Vec3{number(random), number(random), number(random)}; };
    Character character;
    Clip& clip = character.clips.emplace_back(Clip{"sway", 30, frames / 30.0});
    character.nodes.push_back({"root"});
    for (Index node = 0; node <= joints; ++node) {
        if (node > 0) {
            character.nodes.push_back({"joint" + std::to_string(node),
                                       (node - 1) % links == 0 ? 0 : node - 1,
                                       {Vec3(0, 1.0 / links, 0)}});
        }
        Keys<Quat>& keys = clip.node_tracks.emplace_back(NodeTrack{node}).rotation;
        const Vec3 speeds = 4.0 * vector();
        const Vec3 phases = 3.0 * vector();
        for (Index frame = 0; frame <= frames; ++frame) {
            const double time = keys.times.emplace_back(frame / 30.0);
            keys.values.emplace_back(glm::sin(speeds * time + phases) / std::sqrt(links));
        }
    }
    return character;
}

/// On one thread, so that a wide skeleton gains nothing over a deep one.
void pack_clip(benchmark::State& state) {
    const auto count = [&](int at) { return static_cast<Index>(state.range(at)); };
    const Character character = swaying_limbs(count(0), count(1), count(2));
    const HeapPeak peak;
    std::size_t bytes = 0;
    for ([[maybe_unused]] const auto& run : state) {
        Report report;
        parallel_jobs(1, 1, [&](std::size_t) { bytes = pack_character(character, report).size(); });
    }
    state.counters["heap_MB"] = peak.megabytes();
    state.counters["file_kB"] = static_cast<double>(bytes) / 1000;
}

// Each pair differs by ten times: in limbs, in the joints of one limb, and in frames.
BENCHMARK(pack_clip)
    ->ArgNames({"joints", "links", "frames"})
    ->Args({900, 10, 30})
    ->Args({9000, 10, 30})
    ->Args({100, 100, 30})
    ->Args({1000, 1000, 30})
    ->Args({60, 10, 1000})
    ->Args({60, 10, 10'000})
    ->MeasureProcessCPUTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace sinew::bench

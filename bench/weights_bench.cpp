#include <cmath>

#include <benchmark/benchmark.h>

#include "heap.hpp"
#include "sinew/weights/bind.hpp"
#include "support/bodies.hpp"

namespace sinew::bench {
namespace {

/// A tube on 40 joints, with four times as many rings as sides.
Character tentacle_of(const benchmark::State& state, Index influences) {
    const auto sides = static_cast<Index>(std::sqrt(static_cast<double>(state.range(0)) / 4));
    return test::tentacle(static_cast<Index>(state.range(0)) / sides + 1, sides, 40, influences);
}

/// From eight influences on nearly every point.
void weights_limit(benchmark::State& state) {
    const Character full = tentacle_of(state, 8);
    const HeapPeak peak;
    for ([[maybe_unused]] const auto& run : state) {
        Character character = full;
        Report report;
        limit_weights(character, {}, {}, report);
    }
    state.counters["heap_MB"] = peak.megabytes();
}

/// To a tube that bulges away from the source, so that about half of it must be filled in.
void weights_transfer(benchmark::State& state) {
    const Character source = tentacle_of(state, 4);
    Mesh bulging = source.meshes[0];
    for (Vec3& point : bulging.points) {
        const double swell = 2 + std::sin(point.y * 12);
        point *= Vec3(swell, 1, swell);
    }
    const HeapPeak peak;
    for ([[maybe_unused]] const auto& run : state) {
        Character target = test::bare(bulging);
        Report report;
        const TransferResult result = transfer_weights(target, source, {}, {}, report);
        state.counters["matched"] =
            static_cast<double>(result.matched) / static_cast<double>(result.points);
    }
    state.counters["heap_MB"] = peak.megabytes();
}

void weights_bind(benchmark::State& state) {
    const Character source = tentacle_of(state, 4);
    const HeapPeak peak;
    for ([[maybe_unused]] const auto& run : state) {
        Character character = source;
        Report report;
        bind_weights(character, {}, {}, report);
    }
    state.counters["heap_MB"] = peak.megabytes();
}

void at_each_size(benchmark::internal::Benchmark* job) {
    job->ArgName("points")->Arg(10'000)->Arg(30'000)->Arg(100'000);
    job->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(weights_limit)->Apply(at_each_size);
BENCHMARK(weights_transfer)->Apply(at_each_size);
BENCHMARK(weights_bind)->Apply(at_each_size)->Arg(1'000'000);

}  // namespace
}  // namespace sinew::bench

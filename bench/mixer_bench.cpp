#include <random>

#include <benchmark/benchmark.h>

#include "pack/pack.hpp"
#include "sinew/formats/files.hpp"
#include "sinew/runtime/mixer.hpp"

namespace sinew::bench {
namespace {

/// Characters that play the same three clips, each at its own times and with its own weights, as
/// far as their skinning matrices: one at a time, or a group at a time.
void crowd_mixing(benchmark::State& state) {
    constexpr std::size_t characters = 1024;
    constexpr std::size_t group = runtime::CrowdMixer::max_characters;
    Report report;
    const Bytes file =
        pack_character(read_character(SINEW_PROJECT_DIR "/samples/hero.fbx", report), report);
    const runtime::Asset& asset = pack::open_asset(file);
    std::vector<runtime::BoundClip> clips;
    for (std::size_t at = 0; at < 3; ++at)
        clips.push_back(runtime::Binding(asset).bind(asset.clips[at % asset.clips.size()]));
    std::mt19937 random(1);
    std::vector<float> numbers(6 * characters);
    for (float& number : numbers) number = std::uniform_real_distribution<float>(0, 1)(random);
    const auto row = [&](std::size_t number, std::size_t first) {
        return std::span(numbers).subspan(number * characters + first);
    };

    const bool is_grouped = state.range(0) != 0;
    const std::size_t joints = asset.meshes[asset.instances[0].mesh].joints.size();
    std::vector<runtime::Matrix> palettes(group * joints);
    runtime::Mixer mixer(asset);
    runtime::CrowdMixer crowd(asset);
    for ([[maybe_unused]] const auto& frame : state) {
        for (std::size_t first = 0; first < characters; first += is_grouped ? group : 1) {
            runtime::CrowdLayer all[3];
            runtime::ClipLayer own[3];
            for (std::size_t at = 0; at < 3; ++at) {
                all[at] = {&clips[at], row(at, first), row(3 + at, first)};
                own[at] = {&clips[at], all[at].seconds[0], all[at].weights[0]};
            }
            benchmark::DoNotOptimize(
                is_grouped ? crowd.mix(all, group) && crowd.skinning_matrices(0, palettes)
                           : mixer.mix(own) && mixer.skinning_matrices(0, palettes));
        }
    }
    state.SetItemsProcessed(state.iterations() * std::int64_t{characters});
}

BENCHMARK(crowd_mixing)->ArgName("grouped")->DenseRange(0, 1)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace sinew::bench

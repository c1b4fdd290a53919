#include <benchmark/benchmark.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for_each.h>

#include "pack/pack.hpp"
#include "sinew/formats/files.hpp"
#include "sinew/runtime/player.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::bench {
namespace {

struct Walker {
    runtime::Player player;
    runtime::Skinner skinner;
    std::vector<runtime::Float3> positions;
    std::vector<runtime::Float3> normals;
};

/// One frame of a crowd that shares an asset: each plays at its own time, into its own buffers.
void crowd(benchmark::State& state) {
    Report report;
    const Bytes file =
        pack_character(read_character(SINEW_PROJECT_DIR "/samples/hero.fbx", report), report);
    const runtime::Asset& asset = pack::open_asset(file);
    const runtime::Instance& instance = asset.instances[0];
    const runtime::Mesh& mesh = asset.meshes[instance.mesh];
    const std::vector<runtime::Float3> room(mesh.positions.size());
    std::vector walkers(state.range(0),
                        Walker{runtime::Player(asset), runtime::Skinner(mesh), room, room});
    for (std::size_t at = 0; at < walkers.size(); ++at) {
        walkers[at].player.play(asset.clips[at % asset.clips.size()]);
        walkers[at].player.advance(0.37F * static_cast<float>(at));
    }

    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, state.range(1));
    for ([[maybe_unused]] const auto& frame : state) {
        tbb::parallel_for_each(walkers, [&](Walker& walker) {
            walker.player.advance(1 / 60.0F);
            walker.skinner.pose(walker.player.model(), instance.node,
                                walker.player.pose().morph_weights);
            walker.skinner.skin({walker.positions, walker.normals});
        });
    }
    state.counters["vertices"] = static_cast<double>(room.size());
    state.SetItemsProcessed(state.iterations() * state.range(0));
}

BENCHMARK(crowd)
    ->ArgNames({"characters", "threads"})
    ->ArgsProduct({{100, 300, 1000}, {1, 2, 4}})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace sinew::bench

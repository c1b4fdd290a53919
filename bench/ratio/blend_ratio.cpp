#include <random>

#include <fmt/format.h>
#include <hwy/aligned_allocator.h>

#include "first_release.hpp"
#include "pack/pack.hpp"
#include "ratio.hpp"
#include "sinew/formats/files.hpp"
#include "sinew/runtime/math.hpp"

namespace sinew::bench {
namespace {

constexpr int blends = 500;
constexpr int mixtures = 32;

/// Three poses at random times, with random weights, and room for two results.
Times benchmark_mixture(const runtime::Asset& asset, std::span<const runtime::Pose> poses,
                        std::mt19937& random, const std::string& what) {
    std::uniform_real_distribution<float> any_time(0, asset.clips[0].duration);
    std::uniform_real_distribution<float> any_weight(0.1F, 1);
    std::vector<runtime::Layer> layers;
    for (const runtime::Pose& pose : poses.first(3)) {
        runtime::sample(asset, asset.clips[0], any_time(random), pose);
        layers.push_back({pose, any_weight(random)});
    }
    const runtime::Pose expected = poses[3];
    const runtime::Pose result = poses[4];

    const Times times = compare_times(
        [&] {
            for (int at = 0; at < blends; ++at) first_blend(asset, layers, expected);
        },
        [&] {
            for (int at = 0; at < blends; ++at) runtime::blend(asset, layers, result);
        });
    for (std::size_t node = 0; node < result.locals.size(); ++node) {
        require_agreement(
            what, difference(matrix_of(expected.locals[node]), matrix_of(result.locals[node])),
            1e-5);
    }
    return times;
}

/// Each pose starts at a random multiple of `alignment` bytes, since where they lie matters.
Times benchmark_blending(const runtime::Asset& asset, std::size_t alignment,
                         const std::string& target) {
    constexpr std::size_t page = 4096;
    const std::size_t nodes = asset.parents.size();
    const std::size_t room = (nodes * sizeof(runtime::Transform) / page + 2) * page;
    const auto bytes = hwy::AllocateAligned<std::uint8_t>(5 * room);
    std::mt19937 random(1);
    Times all;
    for (int mixture = 0; mixture < mixtures; ++mixture) {
        runtime::Pose poses[5];
        for (std::size_t at = 0; at < 5; ++at) {
            std::uint8_t* start = &bytes[at * room + random() % page / alignment * alignment];
            poses[at].locals = {reinterpret_cast<runtime::Transform*>(start), nodes};
        }
        all += benchmark_mixture(asset, poses, random, target);
    }
    print_row(fmt::format("{}, {} blends of {} nodes, aligned to {}", target, blends * mixtures,
                          nodes, alignment),
              all);
    return all;
}

}  // namespace

double run() {
    Report report;
    const Bytes file =
        pack_character(read_character(corpus_file("fbx/files/walk.fbx"), report), report);
    const runtime::Asset& asset = pack::open_asset(file);
    return compare_on_each_target([&](const std::string& target) {
        // As `malloc` gives them, and then on cache lines, as `PoseBuffer` does.
        benchmark_blending(asset, 16, target);
        return benchmark_blending(asset, 64, target);
    });
}

}  // namespace sinew::bench

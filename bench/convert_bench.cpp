#include <cmath>

#include <benchmark/benchmark.h>

#include "heap.hpp"
#include "io/files.hpp"
#include "sinew/pipeline/jobs.hpp"
#include "support/fbx_text.hpp"

// Does ten times the input cost ten times the time and memory?
namespace sinew::bench {
namespace {

using test::FbxText;

constexpr int joint_count = 20;
constexpr int ring = 100;

/// A tube of quads with UVs over a chain of joints, each keyed `keys` times, as text FBX.
std::string skinned_tube(int point_count, int keys) {
    const int rings = point_count / ring;
    FbxText::Numbers points;
    FbxText::Numbers uvs;
    FbxText::Numbers indices;
    std::vector<FbxText::Numbers> listed(joint_count);
    std::vector<FbxText::Numbers> weights(joint_count);
    for (int point = 0; point < point_count; ++point) {
        const int level = point / ring;
        const double around = static_cast<double>(point % ring) / ring;
        const double along = static_cast<double>(level) / rings;
        points.insert(points.end(),
                      {std::cos(around * 6.283), along * joint_count, std::sin(around * 6.283)});
        uvs.insert(uvs.end(), {around, along});
        const double place = along * (joint_count - 1);
        for (const int joint : {static_cast<int>(place), static_cast<int>(place) + 1}) {
            listed[joint].push_back(point);
            weights[joint].push_back(1 - std::abs(place - joint));
        }
        if (level + 1 == rings) continue;
        const int next = level * ring + (point + 1) % ring;
        for (const int index : {point, point + ring, next + ring, ~next}) indices.push_back(index);
    }

    FbxText fbx;
    const int skin =
        fbx.skin(fbx.geometry(fbx.model("tube"), points, indices,
                              "LayerElementUV: 0 {\nMappingInformationType: \"ByVertice\"\n" +
                                  FbxText::array("UV", uvs) + "}\n"));
    const int layer = fbx.take("sway", 0, (keys - 1) / 24.0);
    for (int joint = 0, parent = 0; joint < joint_count; ++joint) {
        parent = fbx.model("joint", FbxText::property("Lcl Translation", {0, 1, 0}), parent);
        fbx.cluster(skin, parent, listed[joint], weights[joint], {0, joint + 1, 0});
        FbxText::Numbers curve;
        for (int key = 0; key < keys; ++key)
            curve.insert(curve.end(), {key / 24.0, 9 * std::sin(key + joint)});
        fbx.animate(layer, parent, "Lcl Rotation", "Z", curve, 0x108);
    }
    return fbx.text();
}

void convert_tube(benchmark::State& state, const char* output) {
    const ScratchFolder folder;
    const std::vector inputs{folder.path() / "tube.fbx"};
    const std::string text =
        skinned_tube(static_cast<int>(state.range(0)), static_cast<int>(state.range(1)));
    write_file(inputs[0], Bytes(text.begin(), text.end()));

    const HeapPeak heap;
    for ([[maybe_unused]] const auto& run : state) {
        Report report;
        convert(inputs, folder.path() / output, report, {.verify = false});
    }
    state.counters["peak_MB"] = heap.megabytes();
}

BENCHMARK_CAPTURE(convert_tube, glb, "tube.glb")
    ->ArgNames({"points", "keys"})
    ->ArgsProduct({{10'000, 100'000, 1'000'000}, {2}})
    ->ArgsProduct({{200}, {1'000, 10'000, 100'000}})
    ->MinTime(3)
    ->Unit(benchmark::kMillisecond);

BENCHMARK_CAPTURE(convert_tube, mesh, "tube.mesh")
    ->ArgNames({"points", "keys"})
    ->ArgsProduct({{5'000, 50'000, 500'000}, {2}})
    ->MinTime(3)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace sinew::bench

#include <array>
#include <random>

#include <fmt/format.h>

#include "first_release.hpp"
#include "pack/pack.hpp"
#include "ratio.hpp"
#include "sinew/formats/files.hpp"
#include "sinew/pose/pose.hpp"
#include "sinew/runtime/mixer.hpp"
#include "sinew/runtime/pose_buffer.hpp"

// From three clips, at random times and with random weights, to every instance's skinning matrices.
namespace sinew::bench {
namespace {

constexpr std::array characters{"fbx/files/walk.fbx", "gltf/files/characters/KayKit_Knight.glb",
                                "gltf/files/khronos/Fox.glb"};

using Frame = std::array<runtime::ClipLayer, 3>;
using Palettes = std::vector<std::vector<runtime::Matrix>>;

/// For a file of motion alone: a triangle whose palette has every bone.
void add_skin(Character& character) {
    const std::vector<Mat4> world = world_matrices(character, stored_pose(character));
    Skin skin;
    for (Index node = 0; node < world.size(); ++node) {
        if (character.nodes[node].kind == NodeKind::bone)
            skin.joints.push_back({node, glm::inverse(world[node]), node});
    }
    Mesh mesh{.points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
              .faces = Rows<Index>::adopt({3}, {0, 1, 2})};
    skin.weights = Rows<Influence>::adopt({1, 2, 3}, {{0, 1}, {1, 1}, {2, 1}});
    mesh.skin = skin;
    character.meshes = {mesh};
    character.instances = {{0, 0}};
}

/// The first release's `skinning_matrices`, which leaves SIMD to the compiler.
void plain_palette(const runtime::Mesh& mesh, std::span<const runtime::Matrix> model,
                   std::uint32_t node, runtime::Matrix* palette) {
    for (const runtime::Joint& joint : mesh.joints) {
        const auto [x, y, z, origin] = model[joint.node == no_index ? node : joint.node].columns;
        const auto rotated = [&x = x, &y = y, &z = z](const runtime::Float4& v) {
            return runtime::Float4{
                x.x * v.x + y.x * v.y + z.x * v.z, x.y * v.x + y.y * v.y + z.y * v.z,
                x.z * v.x + y.z * v.y + z.z * v.z, x.w * v.x + y.w * v.y + z.w * v.z};
        };
        const runtime::Float4* bind = joint.inverse_bind.columns;
        const runtime::Float4 shift = rotated(bind[3]);
        *palette++ = {
            {rotated(bind[0]),
             rotated(bind[1]),
             rotated(bind[2]),
             {shift.x + origin.x, shift.y + origin.y, shift.z + origin.z, shift.w + origin.w}}};
    }
}

/// The baseline: a function for each step, with whole poses between them. Its `local_to_model` is
/// the runtime's own, which is a little quicker than the first release's.
class Steps {
public:
    explicit Steps(const runtime::Asset& asset)
        : asset_(asset), poses_(4, runtime::PoseBuffer(asset)), model_(asset.parents.size()) {}

    void play(const Frame& frame, Palettes& palettes) {
        runtime::Layer layers[3];
        for (std::size_t at = 0; at < 3; ++at) {
            first_sample(asset_, *frame[at].clip->clip(), frame[at].seconds, poses_[at]);
            layers[at] = {poses_[at], frame[at].weight};
        }
        first_blend(asset_, layers, poses_[3]);
        runtime::local_to_model(asset_, poses_[3].locals, model_);
        for (std::size_t at = 0; at < palettes.size(); ++at) {
            const runtime::Instance& instance = asset_.instances[at];
            plain_palette(asset_.meshes[instance.mesh], model_, instance.node, palettes[at].data());
        }
    }

private:
    const runtime::Asset& asset_;
    std::vector<runtime::PoseBuffer> poses_;
    std::vector<runtime::Matrix> model_;
};

Times benchmark_frames(const runtime::Asset& asset, const std::string& what) {
    std::vector<runtime::BoundClip> clips;
    for (std::size_t at = 0; at < 3; ++at)
        clips.push_back(runtime::Binding(asset).bind(asset.clips[at * asset.clips.size() / 3]));
    std::mt19937 random(1);
    std::uniform_real_distribution<float> any_share(0, 1);
    std::vector<Frame> frames(1000);
    for (Frame& frame : frames) {
        for (std::size_t at = 0; at < 3; ++at)
            frame[at] = {&clips[at], any_share(random) * clips[at].duration(), any_share(random)};
    }

    Palettes palettes;
    std::size_t joints = 0;
    for (const runtime::Instance& instance : asset.instances)
        joints += palettes.emplace_back(asset.meshes[instance.mesh].joints.size()).size();
    Palettes expected = palettes;
    Steps steps(asset);
    runtime::Mixer mixer(asset);
    const auto mix = [&](const Frame& frame) {
        mixer.mix(frame);
        for (std::uint32_t at = 0; at < palettes.size(); ++at)
            mixer.skinning_matrices(at, palettes[at]);
    };

    for (const Frame& frame : frames) {
        steps.play(frame, expected);
        mix(frame);
        for (std::size_t at = 0; at < palettes.size(); ++at) {
            for (std::size_t joint = 0; joint < palettes[at].size(); ++joint)
                require_agreement(what, difference(expected[at][joint], palettes[at][joint]), 1e-4);
        }
    }
    const Times times = compare_times(
        [&] {
            for (const Frame& frame : frames) steps.play(frame, expected);
        },
        [&] {
            for (const Frame& frame : frames) mix(frame);
        });
    print_row(fmt::format("{}, {} nodes, {} matrices", what, asset.parents.size(), joints), times);
    return times;
}

}  // namespace

double run() {
    std::vector<Bytes> files;
    for (const char* file : characters) {
        Report report;
        Character character = read_character(corpus_file(file), report);
        if (character.meshes.empty()) add_skin(character);
        files.push_back(pack_character(character, report));
    }
    return compare_on_each_target([&](const std::string& target) {
        Times all;
        for (std::size_t at = 0; at < files.size(); ++at) {
            all += benchmark_frames(pack::open_asset(files[at]),
                                    std::filesystem::path(characters[at]).stem().string());
        }
        print_row(fmt::format("all, with {}", target), all);
        return all;
    });
}

}  // namespace sinew::bench

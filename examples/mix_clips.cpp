// Masks, additive clips, root motion and strided output, on the sample character.
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iterator>

#include <sinew/runtime/player.hpp>
#include <sinew/runtime/skinning.hpp>

using namespace sinew::runtime;

namespace {

struct Vertex {
    Float3 position;
    Float3 normal;
};

/// Whether the legs walk while the chest waves.
bool mixes(const Asset& asset, const Clip& walk, const Clip& wave, double seconds) {
    std::vector<std::vector<Transform>> locals(5, std::vector<Transform>(asset.parents.size()));
    std::vector<std::vector<float>> morphs(5,
                                           std::vector<float>(asset.stored_morph_weights.size()));
    const auto pose = [&](std::size_t which) { return Pose{locals[which], morphs[which]}; };
    const Pose legs = pose(0);
    const Pose arms = pose(1);
    const Pose result = pose(2);
    const Pose reference = pose(3);
    const Pose difference = pose(4);

    sample(asset, walk, loop_time(walk, seconds), legs);
    sample(asset, wave, loop_time(wave, seconds), arms);

    std::vector<float> upper(asset.parents.size(), 0);  // Made once.
    std::vector<float> lower(asset.parents.size(), 1);
    mask_subtree(asset, find_node(asset, "chest"), 1, upper);
    mask_subtree(asset, find_node(asset, "chest"), 0, lower);

    const Layer layers[] = {{legs, 1, lower}, {arms, 1, upper}};
    blend(asset, layers, result);

    const auto follows = [&](const char* name, const Pose& source) {
        const std::uint32_t node = find_node(asset, name);
        return node != no_index &&
               std::abs(result.locals[node].rotation.x - source.locals[node].rotation.x) < 1e-5F;
    };
    const bool is_mixed = follows("thigh.L", legs) && follows("upper_arm.L", arms);

    sample(asset, wave, 0, reference);  // Once.
    sample(asset, wave, loop_time(wave, seconds), difference);
    subtract(asset, difference, reference, difference);
    add(asset, {difference, 0.5F}, result);  // Half as wide a wave.
    return is_mixed;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return std::puts("usage: mix_clips hero.sinew"), 2;
    std::ifstream file(argv[1], std::ios::binary);
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    const Asset* opened = open(bytes).asset;
    if (opened == nullptr || !find_clip(*opened, "walk") || !find_clip(*opened, "wave"))
        return std::puts("it is not the sample"), 1;
    const Asset& asset = *opened;
    const float frame_seconds = 1 / 60.0F;

    Player player(asset, {.node = find_node(asset, "hips"), .turns = true});
    player.play(*find_clip(asset, "walk"));
    player.cross_fade(*find_clip(asset, "wave"), 0.25F, {.loop = false});
    player.advance(frame_seconds);                // Then read pose() and model().
    const auto [travel, turn] = player.motion();  // Move the character by one, then turn it.
    std::printf("moved %.4f m forward and turned %.4f radians\n", travel.z, turn);

    const Instance& instance = asset.instances[0];
    const Mesh& mesh = asset.meshes[instance.mesh];
    std::vector<Vertex> vertices(mesh.positions.size());
    const std::uint32_t first = 0;
    const std::uint32_t count = 1024;

    Skinner skinner(mesh);  // Allocates here, and never again.
    skinner.pose(player.model(), instance.node, player.pose().morph_weights);
    skinner.skin({.positions = {&vertices[0].position, vertices.size(), sizeof(Vertex)}},
                 {first, count});  // Strided, and one job's share.

    return mixes(asset, *find_clip(asset, "walk"), *find_clip(asset, "wave"), 0.6) ? 0 : 1;
}

// Plays one clip, fades to another, and skins the character on the CPU.
#include <cstdio>
#include <fstream>
#include <iterator>

#include <sinew/runtime/player.hpp>
#include <sinew/runtime/skinning.hpp>

using namespace sinew::runtime;

int main(int argc, char** argv) {
    if (argc != 4) return std::puts("usage: play_on_cpu FILE.sinew CLIP NEXT_CLIP"), 2;
    std::ifstream file(argv[1], std::ios::binary);
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    const auto [asset, status, byte] = open(bytes);
    if (asset == nullptr) return std::printf("%s, at byte %zu\n", describe(status), byte), 1;
    const Clip* first = find_clip(*asset, argv[2]);
    const Clip* next = find_clip(*asset, argv[3]);
    if (first == nullptr || next == nullptr || asset->instances.empty())
        return std::puts("the file lacks those clips, or a mesh"), 1;

    const Instance& instance = asset->instances[0];
    const Mesh& mesh = asset->meshes[instance.mesh];
    Player player(*asset);
    Skinner skinner(mesh);
    std::vector<Float3> positions(mesh.positions.size());
    std::vector<Float3> normals(mesh.normals.size());

    player.play(*first);
    for (int frame = 0; frame < 120; ++frame) {  // Nothing in this loop allocates.
        if (frame == 60) player.cross_fade(*next, 0.25F);
        player.advance(1 / 60.0F);
        skinner.pose(player.model(), instance.node, player.pose().morph_weights);
        skinner.skin({positions, normals});  // Now draw them with mesh.indices.
    }

    Float3 top{};
    for (const Float3& position : positions) top = position.y > top.y ? position : top;
    std::printf("%zu vertices, the highest at %.3f %.3f %.3f\n", positions.size(), top.x, top.y,
                top.z);
}

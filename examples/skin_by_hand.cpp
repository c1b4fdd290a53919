// Skins a character with plain matrix arithmetic, and checks the result against Sinew's evaluator.
#include <algorithm>
#include <cstdio>

#include <sinew/sinew.hpp>

using namespace sinew;

int main(int argc, char** argv) try {
    if (argc != 2) return std::puts("usage: skin_by_hand FILE"), 2;
    Report report;
    const Character hero = read_character(argv[1], report);
    const Mesh& mesh = hero.meshes.at(hero.instances.at(0).mesh);
    const Skin& skin = mesh.skin.value();
    const Pose pose = sample_pose(hero, hero.clips.at(0), 0.25);

    std::vector<Mat4> world;
    for (const Node& node : hero.nodes) {
        const Mat4 local = pose.locals[world.size()].matrix();
        world.push_back(node.parent == no_index ? local : world[node.parent] * local);
    }

    std::vector<Mat4> skinning;
    for (const Joint& joint : skin.joints)
        skinning.push_back(world[joint.node] * joint.inverse_bind);

    const Surface exact = pose_surface(hero, hero.instances[0], pose, world);
    double worst = 0;
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        Vec3 posed(0);
        double total = 0;
        for (const auto& [joint, weight] : skin.weights[point]) {
            posed += weight * Vec3(skinning[joint] * glm::dvec4(mesh.points[point], 1));
            total += weight;
        }
        posed /= total;
        worst = std::max(worst, glm::distance(posed, exact.points[point]));
    }
    std::printf("%zu points, at most %.6f mm from Sinew's\n", mesh.points.size(), worst * 1000);
    return worst < 1e-9 ? 0 : 1;
} catch (const std::exception& error) {
    return std::puts(error.what()), 1;
}

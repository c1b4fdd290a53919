#include "check/probes.hpp"

#include <algorithm>
#include <cmath>

#include "model/math.hpp"

namespace sinew {

std::vector<double> frame_times(const Clip& clip, std::size_t most) {
    const double last_frame = std::ceil(std::max(0.0, clip.duration * clip.rate - 1e-3));
    const double steps = std::min(last_frame, static_cast<double>(most - 1));
    std::vector<double> times{0};
    for (std::size_t step = 1; static_cast<double>(step) <= steps; ++step) {
        const double frame = std::round(static_cast<double>(step) / steps * last_frame);
        times.push_back(std::min(frame / clip.rate, clip.duration));
    }
    return times;
}

std::vector<Index> weighted_nodes(const Character& character) {
    std::vector<bool> is_weighted(character.nodes.size(), false);
    for (const Mesh& mesh : character.meshes) {
        if (!mesh.skin) continue;
        for (const Influence& influence : mesh.skin->weights.items()) {
            is_weighted[mesh.skin->joints[influence.joint].node] = true;
        }
    }
    std::vector<Index> nodes;
    for (Index node = 0; node < is_weighted.size(); ++node) {
        if (is_weighted[node]) nodes.push_back(node);
    }
    return nodes;
}

Quat test_bend() {
    return glm::angleAxis(glm::radians(45.0), glm::normalize(Vec3(1, 0.6, 0.8)));
}

Pose bent_pose(const Character& character, std::span<const Mat4> stored_world, Index node) {
    Vec3 axis = glm::axis(test_bend());
    if (const Index parent = character.nodes[node].parent; parent != no_index) {
        // An axis is a pseudovector, so it goes into the parent's space as a normal does, and
        // turns round in a mirror.
        const Mat4& above = stored_world[parent];
        axis =
            unit_or(glm::transpose(Mat3(above)) * axis, axis) * (is_mirrored(above) ? -1.0 : 1.0);
    }
    Pose pose = stored_pose(character);
    pose.locals[node].rotation =
        glm::angleAxis(glm::angle(test_bend()), axis) * pose.locals[node].rotation;
    return pose;
}

}  // namespace sinew

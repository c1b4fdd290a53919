#pragma once

#include <algorithm>

#include "geometry/voxel_volume.hpp"
#include "sinew/model/character.hpp"

namespace sinew {

/// A line segment inside the body, whose surroundings a joint moves.
struct BodyBone {
    Index joint = no_index;  ///< The node that takes the weight.
    Vec3 head{0.0};
    Vec3 tail{0.0};
    /// The nodes at its ends. A joint with nothing below it is at both.
    Index head_node = no_index;
    Index tail_node = no_index;

    [[nodiscard]] Vec3 nearest_to(const Vec3& place) const {
        const Vec3 way = tail - head;
        const double square = glm::dot(way, way);
        return head +
               way * (square > 0 ? std::clamp(glm::dot(place - head, way) / square, 0.0, 1.0) : 0);
    }
    [[nodiscard]] double distance_to(const Vec3& place) const {
        return glm::distance(place, nearest_to(place));
    }
};

/// The bones of a skeleton as they lie in a body, and the distances along them.
class BodySkeleton {
public:
    /// A bone runs from each node to each of its children, for the nearest node at or above it that
    /// `may_take_weight`. Those that are outside the volume, such as a rig's controls, are left
    /// out.
    BodySkeleton(const Character& character, std::span<const Mat4> world,
                 const std::vector<bool>& may_take_weight, const VoxelVolume& volume);

    /// There is at least one for each joint, and those of one joint are together.
    [[nodiscard]] const std::vector<BodyBone>& bones() const { return bones_; }

    /// The length of the path from a place on one bone to a place on another.
    [[nodiscard]] double between(const BodyBone& a, const Vec3& on_a, const BodyBone& b,
                                 const Vec3& on_b) const;

private:
    void attach_loose_joints(const std::vector<bool>& may_take_weight, const VoxelVolume& volume);
    void measure_paths();
    [[nodiscard]] double between(Index a, Index b) const;

    std::vector<Vec3> places_;    ///< For each node, as the next three are.
    std::vector<Index> parents_;  ///< In the body, which may differ from the file.
    std::vector<Index> depths_;
    std::vector<double> from_root_;
    std::vector<BodyBone> bones_;
};

}  // namespace sinew

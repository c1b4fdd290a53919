#pragma once

#include "sinew/pose/pose.hpp"
#include "skeleton/humanoid.hpp"
#include "skeleton/two_bone_ik.hpp"

// Retargeting goes through a form of pose that belongs to no skeleton: for each part of the body, a
// rotation from the way that it is in a figure that stands upright, facing +Z, with its left at +X.
namespace sinew {

/// The rotation that takes -Y along a limb's bone and +X to its hinge, as for a leg at rest.
Quat bone_frame(const Vec3& bone, const Vec3& hinge);

/// A humanoid at rest, as retargeting needs it. All is in the upright space described above.
struct Figure {
    /// `is_source` lets the clips say which way is up, since files of motion are often wrong.
    Figure(const Character& whole, const Humanoid& found, bool is_source);

    const Character& character;
    Humanoid roles;
    Mat4 to_upright{1.0};  ///< From the world.
    Pose rest;             ///< The bind pose, or else the stored one.
    std::vector<Mat4> world;
    /// Whether it stands symmetrically at rest, so that its trunk, head and feet are neutral there.
    bool is_neutral = true;

    /// From the hips to the chest, and from there to the head, with both ends.
    std::vector<Index> spine;
    std::vector<Index> neck;
    /// MMD rotates the pelvis by a joint beside the spine. Its rotation is read for the hips'.
    Index pelvis = no_index;
    /// For each node that has a role or is in those chains: its part's rotation at rest.
    std::vector<Quat> part_at_rest;

    double leg_length = 0;
    double arm_length = 0;
    /// Of the ankles above the soles. 0 where there is no mesh to tell by.
    double ankle_height = 0;

    [[nodiscard]] Vec3 place(Index node) const { return Vec3(world[node][3]); }
    /// Each node's matrix in the upright space.
    [[nodiscard]] std::vector<Mat4> posed(const Pose& pose) const;
    /// The rotation of a node's part, given the node's matrix.
    [[nodiscard]] Quat part_rotation(Index node, const Mat4& matrix) const;
};

/// Half way between the upper joints of two limbs.
Vec3 middle_of(const std::array<Humanoid::Limb, 2>& limbs, std::span<const Mat4> world);

}  // namespace sinew

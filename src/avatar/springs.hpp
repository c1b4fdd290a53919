#pragma once

#include "avatar/settings.hpp"

/// VRM's spring bones, in the terms of `sinew/runtime/springs.hpp`.
namespace sinew::avatar {

/// In the settings, a spring has this flag if its last joint swings too, as in VRM 0.x.
inline constexpr const char* swings_to_end_key = "swingsToEnd";
/// How far past that joint its tip is, in metres.
inline constexpr double last_bone_length = 0.07;

struct SpringBone {
    Index root = no_index;
    Index end = no_index;  ///< Its tip. It is `root` for a last joint that swings.
    double frequency = 0;
    double damping_ratio = 0;
    double drag = 0;
    double gravity_scale = 0;
    double radius = 0;
};

/// A capsule, or a sphere if its offsets are equal. They are in the world, in the stored pose.
struct SpringCollider {
    Index node = no_index;
    double radius = 0;
    Vec3 offset{0.0};
    Vec3 end_offset{0.0};
};

/// The bones that meet the same colliders.
struct SpringGroup {
    std::vector<SpringBone> bones;
    std::vector<SpringCollider> colliders;
};

std::vector<SpringGroup> find_springs(const Character& character, const Settings& settings);

}  // namespace sinew::avatar

#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "edit/space.hpp"
#include "model/math.hpp"

/// What a motion needs of a model. All of it is in MMD's own space, which is left-handed.
namespace sinew::mmd {

/// MMD has no unit. This is the customary one.
inline constexpr double metres_per_unit = 0.08;
inline constexpr SpaceChange stated_space{Mat3(1, 0, 0, 0, 1, 0, 0, 0, -1), metres_per_unit};

inline Vec3 to_sinew(const Vec3& point) {
    return Vec3(point.x, point.y, -point.z) * metres_per_unit;
}

inline Quat to_sinew(const Quat& rotation) {
    return {rotation.w, -rotation.x, -rotation.y, rotation.z};
}

/// How far a bone is from its rest, in its parent's space.
struct BoneMove {
    Vec3 translation{0.0};
    Quat rotation = no_rotation;

    bool operator==(const BoneMove&) const = default;
};

/// It has the model's axes at rest.
struct Bone {
    std::string name;
    Index parent = no_index;  ///< It may come later in the list.
    Vec3 position{0.0};       ///< In the model's space.
    Vec3 fixed_axis{0.0};     ///< Unless it is zero, keys rotate the bone about this alone.
};

/// Adds a share of one bone's motion to another's.
struct Append {
    Index bone = no_index;
    Index source = no_index;
    double ratio = 1;
    bool rotates = true;
    bool translates = false;
    bool takes_world_motion = false;  ///< With that of the source's ancestors.
};

struct IkLink {
    Index bone = no_index;
    bool is_limited = false;
    Vec3 least{0.0};  ///< Euler angles, in radians.
    Vec3 most{0.0};
};

/// Rotates the links until `tip` is at `goal`.
struct IkChain {
    Index goal = no_index;
    Index tip = no_index;
    std::uint32_t iterations = 0;
    double step_angle = 0;      ///< The most that the first link rotates in one iteration.
    std::vector<IkLink> links;  ///< From the tip upwards.
};

/// A PMD knows a knee by its name alone, and holds it between -180 and -0.5 degrees.
inline IkLink knee_link(Index bone) {
    return {bone, true, {glm::radians(-180.0), 0, 0}, {glm::radians(-0.5), 0, 0}};
}

struct RigMorph {
    enum class Kind {
        vertex,
        bone,
        group,  ///< Passes its weight on to its members, times their ratios.
        flip,   ///< Its weight chooses one member, which takes its ratio for a weight.
        other,  ///< Of UVs, materials or physics.
    };
    struct Member {
        Index morph = no_index;
        double ratio = 0;
    };

    std::string name;
    Kind kind = Kind::vertex;
    std::vector<Member> members;
    std::vector<std::pair<Index, BoneMove>> bones;
};

struct Rig {
    using Step = std::variant<Append, IkChain>;

    std::string name;
    std::vector<Bone> bones;
    std::vector<Step> steps;  ///< In the order of evaluation.
    std::vector<RigMorph> morphs;
    std::size_t simulated_bodies = 0;
    std::size_t file_size = 0;  ///< Of the model, which raises the budget of its motions.
};

/// A node for each bone, in the rig's order, and then one for the mesh.
std::vector<Node> nodes_of(const Rig& rig);

/// A mesh with no points, and a morph with an empty shape for each of the rig's vertex morphs.
Mesh empty_mesh_of(const Rig& rig);

/// The bones that nearly all motions are made for, at common proportions.
Rig standard_rig();

}  // namespace sinew::mmd

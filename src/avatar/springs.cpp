#include "avatar/springs.hpp"

#include <algorithm>
#include <numbers>
#include <set>

#include "sinew/pose/pose.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew::avatar {
namespace {

/// On each frame, VRM moves a tip by `stiffness * seconds` along its bone's rest direction and by
/// `gravityPower * seconds`, and takes the share `dragForce` off its speed. So its look depends on
/// the frame rate, and this is the usual one.
constexpr double spring_rate = 60;

/// `length` is in metres. With a centre, the air moves with the character.
SpringBone convert_joint(const Json& joint, double length, bool has_center) {
    const double stiffness = std::clamp(joint["stiffness"].number(1), 0.0, 1e3);
    const double angular = std::sqrt(spring_rate * stiffness / std::max(length, 1e-3));
    const double drag =
        -spring_rate * std::log(1 - std::clamp(joint["dragForce"].number(0.5), 0.0, 0.99));
    const double fall =
        -joint["gravityPower"].number(0) * joint["gravityDir"].vector(Vec3(0, -1, 0)).y;
    const bool is_damped = has_center && angular > 0;
    return {.frequency = angular / (2 * std::numbers::pi),
            .damping_ratio = is_damped ? drag / (2 * angular) : 0,
            .drag = is_damped ? 0 : drag,
            .gravity_scale = spring_rate * std::clamp(fall, 0.0, 1e3) / 9.81,
            .radius = joint["hitRadius"].number(0)};
}

void add_spring_bones(const Character& character, const Settings& settings, const Json& spring,
                      std::span<const Mat4> world, std::vector<SpringBone>& bones) {
    const std::vector<Json> joints = spring["joints"].items();
    for (std::size_t at = 0; at < joints.size(); ++at) {
        const bool is_last = at + 1 == joints.size();
        const Index root = settings.node(joints[at]["node"]);
        const Index end = is_last ? root : settings.node(joints[at + 1]["node"]);
        if (root == no_index || !is_below(character.nodes, end, root) ||
            (root == end && !spring[swings_to_end_key].flag()))
            continue;
        const double length = is_last
                                  ? last_bone_length
                                  : glm::distance(world[root][3], world[end][3]) / settings.scale();
        SpringBone& bone = bones.emplace_back(
            convert_joint(joints[at], length, static_cast<bool>(spring["center"])));
        bone.root = root;
        bone.end = end;
        bone.radius *= settings.scale();
    }
}

SpringCollider read_collider(const Settings& settings, const Json& source,
                             std::span<const Mat4> world) {
    const Index node = settings.node(source["node"]);
    const Json capsule = source["shape"]["capsule"];
    const Json shape = capsule ? capsule : source["shape"]["sphere"];
    if (node == no_index || !shape) return {};
    const Mat3 to_world = Mat3(world[node]) * settings.space();
    return {node, shape["radius"].number(0) * settings.scale(),
            to_world * shape["offset"].vector(Vec3(0)),
            to_world * shape[capsule ? "tail" : "offset"].vector(Vec3(0))};
}

}  // namespace

std::vector<SpringGroup> find_springs(const Character& character, const Settings& settings) {
    const Json source = settings.root().extension(spring_extension);
    if (!source) return {};
    const std::vector<Mat4> world = world_matrices(character, stored_pose(character));
    std::vector<SpringCollider> colliders;
    for (const Json& collider : source["colliders"].items())
        colliders.push_back(read_collider(settings, collider, world));
    std::vector<std::set<Index>> members;
    for (const Json& group : source["colliderGroups"].items()) {
        std::set<Index>& own = members.emplace_back();
        for (const Json& collider : group["colliders"].items())
            own.insert(collider.index_in(source["colliders"]));
    }

    std::map<std::set<Index>, std::vector<SpringBone>> by_collider_groups;
    for (const Json& spring : source["springs"].items()) {
        std::set<Index> met;
        for (const Json& group : spring["colliderGroups"].items())
            met.insert(group.index_in(source["colliderGroups"]));
        add_spring_bones(character, settings, spring, world, by_collider_groups[met]);
    }

    // Each group has its own copy of its colliders, which a small file could make very many.
    constexpr std::size_t most_colliders = 1U << 18U;
    std::size_t count = 0;
    std::vector<SpringGroup> groups;
    for (auto& [collider_groups, bones] : by_collider_groups) {
        if (bones.empty()) continue;
        std::set<Index> met;
        for (const Index group : collider_groups) {
            count += members[group].size();
            if (count > most_colliders) source.fail("the springs meet too many colliders");
            met.insert(members[group].begin(), members[group].end());
        }
        SpringGroup& group = groups.emplace_back(SpringGroup{std::move(bones)});
        for (const Index collider : met) {
            if (colliders[collider].node != no_index)
                group.colliders.push_back(colliders[collider]);
        }
    }
    return groups;
}

}  // namespace sinew::avatar

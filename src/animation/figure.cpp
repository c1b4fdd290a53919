#include "animation/figure.hpp"

#include <algorithm>
#include <limits>

#include "animation/joint_chain.hpp"
#include "model/math.hpp"
#include "pose/clip_queries.hpp"
#include "skeleton/bind_pose.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/mmd_humanoid.hpp"

namespace sinew {
namespace {

constexpr Vec3 upward(0, 1, 0);
constexpr Vec3 frontward(0, 0, 1);

Vec3 across(const std::array<Humanoid::Limb, 2>& limbs, std::span<const Mat4> world) {
    return Vec3(world[limbs[0].upper][3] - world[limbs[1].upper][3]);
}

Vec3 feet_to_shoulders(const Humanoid& roles, std::span<const Mat4> world) {
    return middle_of(roles.arms, world) -
           Vec3(world[roles.legs[0].end][3] + world[roles.legs[1].end][3]) / 2.0;
}

/// Y is up unless the figure stands along another axis at rest, and does so in its clips too.
Vec3 find_up(const Character& character, const Humanoid& roles, std::span<const Mat4> rest,
             bool is_source) {
    const Vec3 at_rest = nearest_axis(feet_to_shoulders(roles, rest));
    Vec3 in_motion(0);
    for (const Clip& clip : character.clips) {
        for (const double seconds : is_source ? frame_times(clip, 8) : std::vector<double>())
            in_motion += feet_to_shoulders(
                roles, world_matrices(character, sample_pose(character, clip, seconds)));
    }
    return in_motion == Vec3(0) || nearest_axis(in_motion) == at_rest ? at_rest : upward;
}

bool is_symmetric(const Figure& figure) {
    const Vec3 hips = middle_of(figure.roles.legs, figure.world);
    const auto mirrors = [&](Index left, Index right) {
        return left == no_index || right == no_index ||
               glm::distance((figure.place(left) - hips) * Vec3(-1, 1, 1),
                             figure.place(right) - hips) < 0.12 * figure.leg_length;
    };
    const auto are_alike = [&](const std::array<Humanoid::Limb, 2>& limbs) {
        return mirrors(limbs[0].lower, limbs[1].lower) && mirrors(limbs[0].end, limbs[1].end);
    };
    return are_alike(figure.roles.legs) && are_alike(figure.roles.arms) &&
           glm::dot(unit_or(middle_of(figure.roles.arms, figure.world) - hips, upward), upward) >
               0.9;
}

/// The rotation that takes +X to `left`, and +Y as near as it can be to `up`.
Quat trunk_frame(const Vec3& left, const Vec3& up) {
    const Vec3 x = unit_or(left, Vec3(1, 0, 0));
    return bone_frame(x * glm::dot(x, up) - up, x);
}

/// A knee bends away from the front and an elbow toward it, unless the rest pose shows otherwise.
void set_limb_parts(Figure& figure, const Humanoid::Limb& limb, const Quat& trunk, bool is_leg) {
    const Vec3 upper = unit_or(figure.place(limb.lower) - figure.place(limb.upper), -upward);
    const Vec3 lower = limb.end == no_index
                           ? upper
                           : unit_or(figure.place(limb.end) - figure.place(limb.lower), upper);
    const Vec3 usual = glm::cross(upper, trunk * (is_leg ? -frontward : frontward));
    const Vec3 shown = glm::cross(upper, lower);
    const Vec3 hinge = glm::length(shown) > (figure.is_neutral ? 0.6 : 0.3) ? shown : usual;
    std::vector<Quat>& parts = figure.part_at_rest;
    parts[limb.upper] = bone_frame(upper, hinge);
    parts[limb.lower] = bone_frame(lower, hinge);
    const Quat end =
        is_leg && figure.is_neutral && figure.ankle_height > 0 ? no_rotation : parts[limb.lower];
    for (const auto& [node, part] :
         {std::pair{limb.shoulder, trunk}, {limb.end, end}, {limb.toes, end}}) {
        if (node != no_index) parts[node] = part;
    }
    for (const Humanoid::Finger& finger : limb.fingers) {
        // A finger may be curled at rest. A thumb has no straight pose that rigs agree on.
        Quat part = end;
        for (std::size_t bone = 0; bone < finger.size() && finger[bone] != no_index; ++bone) {
            if (&finger != limb.fingers.data() && bone + 1 < finger.size() &&
                finger[bone + 1] != no_index)
                part = rotation_between(part * -upward, figure.place(finger[bone + 1]) -
                                                            figure.place(finger[bone])) *
                       part;
            parts[finger[bone]] = part;
        }
    }
}

/// The lowest point of the skins, as they were bound, and of rigid parts that are on the legs.
std::optional<double> find_soles(const Figure& figure) {
    const Character& character = figure.character;
    const std::vector<Mat4> world = world_matrices(character, figure.rest);
    std::optional<double> lowest;
    for (const Instance& instance : character.instances) {
        const auto carries = [&](Index joint) {
            return is_below(character.nodes, instance.node, joint);
        };
        const Humanoid::Limb& leg = figure.roles.legs[0];
        if (!character.meshes[instance.mesh].skin && !carries(leg.upper) && !carries(leg.end))
            continue;
        for (const Vec3& point :
             pose_surface(character, instance, figure.rest, world, Normals::skip).points) {
            const double height = transform_point(figure.to_upright, point).y;
            lowest = std::min(lowest.value_or(height), height);
        }
    }
    return lowest;
}

}  // namespace

Quat bone_frame(const Vec3& bone, const Vec3& hinge) {
    const Vec3 y = -unit_or(bone, -upward);
    const Vec3 z = unit_or(glm::cross(hinge, y), Vec3(0));
    return z == Vec3(0) ? rotation_between(upward, y)
                        : glm::quat_cast(Mat3(glm::cross(y, z), y, z));
}

Vec3 middle_of(const std::array<Humanoid::Limb, 2>& limbs, std::span<const Mat4> world) {
    return Vec3(world[limbs[0].upper][3] + world[limbs[1].upper][3]) / 2.0;
}

Figure::Figure(const Character& whole, const Humanoid& found, bool is_source)
    : character(whole),
      roles(found),
      rest(bind_pose(whole)),
      world(world_matrices(whole, rest)),
      spine(chain_between(whole.nodes, roles.hips, roles.chest())),
      pelvis(find_mmd_pelvis(whole.nodes, roles)),
      part_at_rest(whole.nodes.size(), no_rotation) {
    const Vec3 up = find_up(character, roles, world, is_source);
    const Vec3 side = across(roles.legs, world);
    const Vec3 level = side - up * glm::dot(side, up);
    const Vec3 left =
        glm::length(level) > 0.1 * glm::length(side) ? nearest_axis(level) : Vec3(up.y, up.z, up.x);
    to_upright = Mat4(glm::transpose(Mat3(left, up, glm::cross(left, up))));
    world = posed(rest);
    if (roles.head != no_index) neck = chain_between(character.nodes, roles.chest(), roles.head);

    const auto length_of = [&](const Humanoid::Limb& limb) {
        const double upper = glm::distance(place(limb.upper), place(limb.lower));
        return upper +
               (limb.end == no_index ? upper : glm::distance(place(limb.lower), place(limb.end)));
    };
    leg_length = (length_of(roles.legs[0]) + length_of(roles.legs[1])) / 2;
    arm_length = (length_of(roles.arms[0]) + length_of(roles.arms[1])) / 2;
    is_neutral = is_symmetric(*this);
    if (const std::optional<double> soles = is_neutral ? find_soles(*this) : std::nullopt)
        ankle_height = std::max(
            0.0, std::min(place(roles.legs[0].end).y, place(roles.legs[1].end).y) - *soles);

    const Vec3 trunk = middle_of(roles.arms, world) - middle_of(roles.legs, world);
    const Quat hips = is_neutral ? no_rotation : trunk_frame(across(roles.legs, world), trunk);
    const Quat chest = is_neutral ? no_rotation : trunk_frame(across(roles.arms, world), trunk);
    const std::vector<double> shares = shares_along(spine, world);
    for (std::size_t at = 0; at < spine.size(); ++at)
        part_at_rest[spine[at]] = glm::slerp(hips, chest, shares[at]);
    if (pelvis != no_index) part_at_rest[pelvis] = hips;
    for (const Index node : neck) part_at_rest[node] = part_at_rest[roles.chest()];
    for (const Humanoid::Limb& leg : roles.legs) set_limb_parts(*this, leg, hips, true);
    for (const Humanoid::Limb& arm : roles.arms) set_limb_parts(*this, arm, chest, false);
}

std::vector<Mat4> Figure::posed(const Pose& pose) const {
    std::vector<Mat4> matrices = world_matrices(character, pose);
    for (Mat4& matrix : matrices) matrix = to_upright * matrix;
    return matrices;
}

Quat Figure::part_rotation(Index node, const Mat4& matrix) const {
    return nearest_rotation(Mat3(matrix * inverse_or_identity(world[node]))) * part_at_rest[node];
}

}  // namespace sinew

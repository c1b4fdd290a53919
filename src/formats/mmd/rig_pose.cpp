#include "formats/mmd/rig_pose.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/euler.hpp"

namespace sinew::mmd {
namespace {

constexpr std::uint32_t most_iterations = 256;
/// Of a distance in MMD's units, and of the sine of an angle.
constexpr double close_enough = 1e-4;

/// By the same angle, about `axis` or its opposite.
Quat about_fixed_axis(const Quat& rotation, const Vec3& axis) {
    const Vec3 own(rotation.x, rotation.y, rotation.z);
    return {rotation.w, axis * std::copysign(glm::length(own), glm::dot(own, axis))};
}

/// The one axis about which a link's limits let it rotate, if there is just one.
std::optional<int> hinge_of(const IkLink& link) {
    const Vec3 range = glm::abs(link.least) + glm::abs(link.most);
    const int axis = main_axis(range);
    if (range[axis] > 0 && range[(axis + 1) % 3] == 0 && range[(axis + 2) % 3] == 0) return axis;
    return std::nullopt;
}

/// If it `reflects`, an angle that is past a limit is reflected in it. That is what bends a
/// straight knee whose goal asks for the wrong way.
Quat within_limits(const Quat& rotation, const IkLink& link, bool reflects) {
    // The middle axis of Euler angles reaches only 90 degrees, so it is one that needs no more.
    const auto is_narrow = [&](int axis) {
        return std::max(-link.least[axis], link.most[axis]) < std::numbers::pi / 2;
    };
    const int middle = is_narrow(0) ? 0 : is_narrow(1) ? 1 : 2;
    const AxisOrder order{(middle + 2) % 3, middle, (middle + 1) % 3};
    Vec3 angles = to_euler(rotation, order);
    angles[middle] = std::clamp(angles[middle], glm::radians(-88.0), glm::radians(88.0));
    const Vec3 clamped = glm::clamp(angles, link.least, link.most);
    const Vec3 reflected = 2.0 * clamped - angles;
    for (int axis = 0; axis < 3; ++axis) {
        const bool fits = reflected[axis] >= link.least[axis] && reflected[axis] <= link.most[axis];
        angles[axis] = reflects && fits ? reflected[axis] : clamped[axis];
    }
    return from_euler(angles, order);
}

/// A link's rotation after one step of cyclic coordinate descent. Directions are in its parent's
/// space. In the first half of the iterations, `is_early`, MMD uses hinges and reflects at limits.
Quat ccd_step(const Quat& rotation, const IkLink& link, const Vec3& to_tip, const Vec3& to_goal,
              double most_angle, bool is_early) {
    Vec3 axis = glm::cross(to_tip, to_goal);
    const bool is_locked = link.is_limited && link.least == Vec3(0) && link.most == Vec3(0);
    if (is_locked || !(glm::length(axis) >= close_enough)) return rotation;
    const double angle = std::atan2(glm::length(axis), glm::dot(to_tip, to_goal));
    if (const std::optional<int> hinge = is_early ? hinge_of(link) : std::nullopt)
        axis = Mat3(axis[*hinge] < 0 ? -1.0 : 1.0)[*hinge];
    const Quat rotated =
        glm::angleAxis(std::min(angle, most_angle), glm::normalize(axis)) * rotation;
    return link.is_limited ? within_limits(rotated, link, is_early) : rotated;
}

}  // namespace

RigPose::RigPose(const Rig& rig, const Controls& controls, Budget& budget)
    : rig_(rig),
      budget_(budget),
      moves_(controls.bones),
      ik_rotations_(moves_.size(), no_rotation),
      weights_(controls.morphs) {
    spend(4 * (moves_.size() + weights_.size() + rig.steps.size()));
    for (std::size_t bone = 0; bone < moves_.size(); ++bone) {
        if (const Vec3& axis = rig.bones[bone].fixed_axis; axis != Vec3(0))
            moves_[bone].rotation = about_fixed_axis(moves_[bone].rotation, axis);
    }
    pass_on_weights();
    for (std::size_t morph = 0; morph < weights_.size(); ++morph) {
        if (weights_[morph] == 0) continue;
        spend(rig.morphs[morph].bones.size());
        for (const auto& [bone, move] : rig.morphs[morph].bones) {
            moves_[bone].translation += move.translation * weights_[morph];
            moves_[bone].rotation =
                glm::slerp(no_rotation, move.rotation, weights_[morph]) * moves_[bone].rotation;
        }
    }
    for (const Rig::Step& step : rig.steps) {
        if (const auto* append = std::get_if<Append>(&step)) {
            apply(*append);
        } else if (const auto& chain = std::get<IkChain>(step); controls.ik_is_on[chain.goal]) {
            apply(chain);
        }
    }
}

// Time counts as memory does: an operation is about one product of two transforms.
void RigPose::spend(std::size_t operations) {
    budget_.spend(operations, 1, "baking the motion");
}

// A flip may choose a group, but a group's members pass nothing on.
void RigPose::pass_on_weights() {
    using Kind = RigMorph::Kind;
    for (std::size_t morph = 0; morph < weights_.size(); ++morph) {
        if (rig_.morphs[morph].kind != Kind::flip) continue;
        const std::vector<RigMorph::Member>& members = rig_.morphs[morph].members;
        const auto count = static_cast<double>(members.size());
        const double choice = std::min(weights_[morph] * (count + 1), count);
        if (!(choice >= 1)) continue;
        const auto& [chosen, ratio] = members[static_cast<std::size_t>(choice) - 1];
        weights_[chosen] = ratio;
    }
    for (std::size_t morph = 0; morph < weights_.size(); ++morph) {
        if (rig_.morphs[morph].kind != Kind::group || weights_[morph] == 0) continue;
        spend(rig_.morphs[morph].members.size());
        for (const auto& [member, ratio] : rig_.morphs[morph].members) {
            if (rig_.morphs[member].kind != Kind::group)
                weights_[member] += weights_[morph] * ratio;
        }
    }
}

void RigPose::apply(const Append& append) {
    BoneMove source = bone(append.source);
    if (append.takes_world_motion) {
        source = world_of(append.source);
        source.translation -= rig_.bones[append.source].position;
    }
    BoneMove& move = moves_[append.bone];
    if (append.rotates)
        move.rotation =
            glm::normalize(move.rotation * glm::slerp(no_rotation, source.rotation, append.ratio));
    if (append.translates) move.translation += source.translation * append.ratio;
}

void RigPose::apply(const IkChain& chain) {
    constexpr std::size_t operations_in_a_step = 8;
    const Vec3 goal = world_of(chain.goal).translation;
    const std::vector<Index> path = path_to(chain.tip);
    spend(chain.links.size() * path.size());
    std::vector<std::size_t> places;
    for (const IkLink& link : chain.links) {
        places.push_back(
            static_cast<std::size_t>(std::ranges::find(path, link.bone) - path.begin()));
        ik_rotations_[link.bone] = no_rotation;
    }
    std::vector<BoneMove> world;
    update_world(path, 0, world);
    const std::uint32_t iterations = std::min(chain.iterations, most_iterations);
    for (std::uint32_t iteration = 0; iteration < iterations; ++iteration) {
        if (glm::distance(world.back().translation, goal) < close_enough) return;
        spend(1 + chain.links.size() * operations_in_a_step);
        for (std::size_t at = 0; at < chain.links.size(); ++at) {
            const IkLink& link = chain.links[at];
            const std::size_t place = places[at];
            if (place == path.size()) continue;  // The tip is not below it.
            const auto towards = [&](const Vec3& point) {
                return glm::conjugate(world[place].rotation) *
                       unit_or(point - world[place + 1].translation, Vec3(0));
            };
            const Quat rotation = ccd_step(
                bone(link.bone).rotation, link, towards(world.back().translation), towards(goal),
                chain.step_angle * static_cast<double>(at + 1), iteration < iterations / 2);
            ik_rotations_[link.bone] =
                glm::normalize(rotation * glm::conjugate(moves_[link.bone].rotation));
            update_world(path, place, world);
        }
    }
}

std::vector<Index> RigPose::path_to(Index bone) const {
    std::vector<Index> path;
    for (; bone != no_index; bone = rig_.bones[bone].parent) path.push_back(bone);
    std::ranges::reverse(path);
    return path;
}

void RigPose::update_world(std::span<const Index> path, std::size_t first,
                           std::vector<BoneMove>& world) {
    spend(path.size() - first);
    world.resize(path.size() + 1);
    for (std::size_t at = first; at < path.size(); ++at) {
        const Vec3 origin = at == 0 ? Vec3(0) : rig_.bones[path[at - 1]].position;
        const BoneMove move = bone(path[at]);
        const Vec3 offset = rig_.bones[path[at]].position - origin + move.translation;
        world[at + 1] = {world[at].translation + world[at].rotation * offset,
                         world[at].rotation * move.rotation};
    }
}

BoneMove RigPose::world_of(Index bone) {
    std::vector<BoneMove> world;
    update_world(path_to(bone), 0, world);
    return world.back();
}

}  // namespace sinew::mmd

#include "animation/body_motion.hpp"

#include <algorithm>

#include "animation/joint_chain.hpp"
#include "model/math.hpp"

namespace sinew {
namespace {

/// In leg lengths a second. An ankle moves about this fast as the heel begins to lift.
constexpr double planted_speed = 0.25;
/// In leg lengths. A clip whose feet stay higher above a known floor is in the air.
constexpr double highest_stance = 0.15;

Quat part_or(const Figure& source, std::span<const Mat4> world, Index node, const Quat& fallback) {
    return node == no_index ? fallback : source.part_rotation(node, world[node]);
}

/// The hinge is as yet the one that the upper bone carries.
BodyPose::Limb read_limb(const Figure& source, std::span<const Mat4> world,
                         const Humanoid::Limb& joints, const Quat& trunk) {
    const auto place = [&](Index node) { return Vec3(world[node][3]) / source.leg_length; };
    const Quat lower = source.part_rotation(joints.lower, world[joints.lower]);
    const Vec3 middle = place(joints.lower);
    BodyPose::Limb limb{
        part_or(source, world, joints.shoulder, trunk),
        {place(joints.upper), middle,
         joints.end != no_index
             ? place(joints.end)
             : middle + lower * Vec3(0, -glm::distance(middle, place(joints.upper)), 0),
         source.part_rotation(joints.upper, world[joints.upper]) * Vec3(1, 0, 0)},
        part_or(source, world, joints.end, lower)};
    limb.toes = part_or(source, world, joints.toes, limb.end);
    for (std::size_t digit = 0; digit < limb.fingers.size(); ++digit) {
        // A finger that the source lacks goes with the one beside it.
        if (digit > 1 && joints.fingers[digit][0] == no_index)
            limb.fingers[digit] = limb.fingers[digit - 1];
        for (std::size_t bone = 0; bone < 3; ++bone) {
            if (const Index node = joints.fingers[digit][bone]; node != no_index)
                limb.fingers[digit][bone] = source.part_rotation(node, world[node]);
        }
    }
    return limb;
}

BodyPose read_pose(const Figure& source, std::span<const Mat4> world) {
    BodyPose pose{middle_of(source.roles.legs, world) / source.leg_length};
    for (const Index node : source.spine)
        pose.spine.push_back(source.part_rotation(node, world[node]));
    pose.spine[0] = part_or(source, world, source.pelvis, pose.spine[0]);
    for (const Index node : source.neck)
        pose.neck.push_back(source.part_rotation(node, world[node]));
    if (pose.neck.empty()) pose.neck = {pose.spine.back()};
    for (const std::size_t side : {0, 1}) {
        pose.legs[side] = read_limb(source, world, source.roles.legs[side], pose.spine.front());
        pose.arms[side] = read_limb(source, world, source.roles.arms[side], pose.spine.back());
    }
    return pose;
}

/// A bent limb shows its hinge. A straight one carries the hinge that it shows on average, since a
/// rest pose does not say how a capture's bones are rolled.
void find_hinges(std::vector<BodyPose>& poses, std::array<BodyPose::Limb, 2> BodyPose::*limbs,
                 std::size_t side) {
    const auto frame_of = [](const TwoBones& limb) {
        return bone_frame(limb.middle - limb.root, limb.hinge);
    };
    const auto shows = [](const TwoBones& limb) {
        const bool is_folded = glm::dot(limb.middle - limb.root, limb.end - limb.middle) < 0;
        return glm::smoothstep(0.15, 0.5, glm::length(bend_of(limb)) * (is_folded ? 3 : 1));
    };
    Vec3 mean(0.5, 0, 0);
    for (const BodyPose& pose : poses) {
        const TwoBones& limb = (pose.*limbs)[side].bones;
        mean += glm::conjugate(frame_of(limb)) * unit_or(bend_of(limb), Vec3(0)) * shows(limb);
    }
    for (BodyPose& pose : poses) {
        TwoBones& limb = (pose.*limbs)[side].bones;
        const Vec3 carried = frame_of(limb) * unit_or(mean, Vec3(1, 0, 0));
        const Vec3 shown = unit_or(bend_of(limb), carried);
        // A joint that is bent the wrong way has not turned its bone round.
        const double trust = shows(limb) * glm::smoothstep(-0.8, -0.2, glm::dot(shown, carried));
        limb.hinge = unit_or(glm::mix(carried, shown, trust), carried);
    }
}

/// The height at which the source's ankles stand: by the lowest tenth of the frames.
double standing_height(const Figure& source, const std::vector<BodyPose>& poses) {
    std::vector<double> heights;
    heights.reserve(poses.size());
    for (const BodyPose& pose : poses)
        heights.push_back(std::min(pose.legs[0].bones.end.y, pose.legs[1].bones.end.y));
    const auto tenth = heights.begin() + std::ssize(heights) / 10;
    std::ranges::nth_element(heights, tenth);
    const double known = source.ankle_height / source.leg_length;
    return known > 0 && *tenth > known + highest_stance ? known : *tenth;
}

void find_planted_feet(BodyMotion& motion) {
    const std::size_t count = motion.poses.size();
    // Speeds are taken over a thirtieth of a second, so that a capture's jitter does not count.
    const double step = count > 1 ? motion.times.back() / static_cast<double>(count - 1) : 1;
    const auto span = static_cast<std::size_t>(std::clamp(std::round(1 / (30 * step)), 1.0, 100.0));
    for (const std::size_t side : {0, 1}) {
        std::vector<bool>& is_planted = motion.is_planted[side];
        is_planted.assign(count, count <= span);
        for (std::size_t from = 0; from + span < count; ++from) {
            const double moved = glm::distance(motion.poses[from].legs[side].bones.end,
                                               motion.poses[from + span].legs[side].bones.end);
            if (moved < planted_speed * (motion.times[from + span] - motion.times[from]))
                std::fill_n(is_planted.begin() + static_cast<std::ptrdiff_t>(from), span + 1, true);
        }
    }
}

/// With no mesh, nothing at rest says which way a sole faces. It is flat where the foot is lowest.
void level_soles(BodyMotion& motion, std::size_t side) {
    Vec3 own_up(0);
    for (std::size_t frame = 0; frame < motion.poses.size(); ++frame) {
        const BodyPose::Limb& leg = motion.poses[frame].legs[side];
        if (motion.is_planted[side][frame] && leg.bones.end.y < 0.03)
            own_up += glm::conjugate(leg.end) * Vec3(0, 1, 0);
    }
    const Quat tilt = rotation_between({0, 1, 0}, own_up);
    for (BodyPose& pose : motion.poses) {
        pose.legs[side].end *= tilt;
        pose.legs[side].toes *= tilt;
    }
}

}  // namespace

BodyMotion read_body_motion(const Figure& source, const Clip& clip, std::vector<double> times) {
    BodyMotion motion{std::move(times),
                      {},
                      shares_along(source.spine, source.world),
                      shares_along(source.neck, source.world),
                      source.arm_length / source.leg_length};
    motion.poses.reserve(motion.times.size());
    for (const double seconds : motion.times)
        motion.poses.push_back(
            read_pose(source, source.posed(sample_pose(source.character, clip, seconds))));

    // A take that was captured far from the origin starts at it.
    Vec3& origin = motion.origin;
    origin = motion.poses[0].hips * Vec3(1, 0, 1);
    if (glm::length(origin) < 1) origin = Vec3(0);
    origin.y = standing_height(source, motion.poses);
    for (BodyPose& pose : motion.poses) {
        pose.hips -= origin;
        for (BodyPose::Limb* limb :
             {&pose.legs.at(0), &pose.legs.at(1), &pose.arms.at(0), &pose.arms.at(1)}) {
            for (Vec3* joint : {&limb->bones.root, &limb->bones.middle, &limb->bones.end})
                *joint -= origin;
        }
    }
    find_planted_feet(motion);
    for (const std::size_t side : {0, 1}) {
        find_hinges(motion.poses, &BodyPose::legs, side);
        find_hinges(motion.poses, &BodyPose::arms, side);
        if (source.ankle_height == 0) level_soles(motion, side);
    }
    return motion;
}

}  // namespace sinew

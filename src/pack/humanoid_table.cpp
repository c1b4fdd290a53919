#include "pack/humanoid_table.hpp"

#include <algorithm>

#include "animation/body_motion.hpp"
#include "animation/joint_chain.hpp"
#include "model/math.hpp"
#include "pack/floats.hpp"
#include "pose/clip_queries.hpp"

namespace sinew::pack {
namespace {

/// Of each clip. Planted feet are found from neighbouring frames, so these should be close.
constexpr std::size_t most_measured_frames = 2000;

/// A rest pose may not show how a limb's bones are rolled, or which way a sole faces. Retargeting
/// finds those from the motion, and this is the mean of its corrections to one joint.
struct MeanCorrection {
    Quat sum{0, 0, 0, 0};

    void add(const Quat& correction) { sum += correction.w < 0 ? -correction : correction; }
    [[nodiscard]] Quat mean() const { return glm::normalize(sum); }
};

void add_corrections(const Figure& figure, const BodyPose& pose, std::span<const Mat4> world,
                     std::vector<MeanCorrection>& corrections) {
    const auto correction = [&](Index node, const Quat& part) {
        return glm::conjugate(figure.part_rotation(node, world[node])) * part;
    };
    const auto add_roll = [&](const Humanoid::Limb& limb, const TwoBones& bones) {
        const Quat upper =
            correction(limb.upper, bone_frame(bones.middle - bones.root, bones.hinge));
        const Quat roll = glm::angleAxis(twist_angle(upper, {0, 1, 0}), Vec3(0, 1, 0));
        for (const Index node : {limb.upper, limb.lower}) corrections[node].add(roll);
    };
    for (const std::size_t side : {0, 1}) {
        const Humanoid::Limb& leg = figure.roles.legs[side];
        add_roll(figure.roles.arms[side], pose.arms[side].bones);
        add_roll(leg, pose.legs[side].bones);
        for (const Index node : {leg.end, leg.toes}) {
            if (node != no_index) corrections[node].add(correction(leg.end, pose.legs[side].end));
        }
    }
}

/// The trunk from the hips up, and then the limbs.
std::vector<HumanoidMeasures::Joint> list_joints(const Figure& figure) {
    std::vector<HumanoidMeasures::Joint> joints;
    for (const double start : {0.0, 1.0}) {
        const std::vector<Index>& chain = start == 0 ? figure.spine : figure.neck;
        const std::vector<double> shares = shares_along(chain, figure.world);
        // The neck starts with the chest, which the spine has listed.
        for (std::size_t at = start == 0 ? 0 : 1; at < chain.size(); ++at)
            joints.push_back({{}, chain[at], start + shares[at]});
    }
    // Of the joints at one place along the trunk, the runtime follows the last.
    if (figure.pelvis != no_index) {
        joints.insert(
            std::ranges::upper_bound(joints, 0.0, {}, &HumanoidMeasures::Joint::along_trunk),
            {{}, figure.pelvis, 0});
    }
    for (const auto& [role, node] : figure.roles.found_roles()) {
        auto joint = std::ranges::find(joints, node, &HumanoidMeasures::Joint::node);
        if (joint == joints.end()) joint = joints.insert(joint, {{}, node});
        joint->role = role;
    }
    return joints;
}

/// In Sinew's space.
HumanoidMeasures measure_figure(const Figure& figure) {
    const Character& character = figure.character;
    const Quat to_upright = glm::quat_cast(Mat3(figure.to_upright));
    HumanoidMeasures measures{to_upright, figure.leg_length, figure.ankle_height,
                              list_joints(figure)};
    std::vector<MeanCorrection> corrections(character.nodes.size());
    for (const Clip& clip : character.clips) {
        const BodyMotion motion =
            read_body_motion(figure, clip, frame_times(clip, most_measured_frames));
        for (std::size_t frame = 0; frame < motion.times.size(); ++frame) {
            add_corrections(figure, motion.poses[frame],
                            figure.posed(sample_pose(character, clip, motion.times[frame])),
                            corrections);
        }
        measures.clip_origins.push_back(glm::conjugate(to_upright) * motion.origin *
                                        figure.leg_length);
    }
    for (HumanoidMeasures::Joint& joint : measures.joints) {
        // The runtime takes a mirror as a reflection through the origin.
        const Mat4& rest = figure.world[joint.node];
        const Quat axes = nearest_rotation(Mat3(rest) * (is_mirrored(rest) ? -1.0 : 1.0));
        joint.from_figure =
            glm::conjugate(axes) * figure.part_at_rest[joint.node] * corrections[joint.node].mean();
    }
    return measures;
}

void move_to_space(HumanoidMeasures& measures, const EngineSpace& space) {
    const Mat3 axes = space.axes();
    const auto in_space = [&](Quat& rotation) {
        rotation = glm::quat_cast(axes * glm::mat3_cast(rotation) * glm::transpose(axes));
    };
    in_space(measures.to_upright);
    for (HumanoidMeasures::Joint& joint : measures.joints) in_space(joint.from_figure);
    measures.leg_length /= space.metres_per_unit;
    measures.ankle_height /= space.metres_per_unit;
    for (Vec3& origin : measures.clip_origins) origin = axes * origin / space.metres_per_unit;
}

runtime::Float4 narrow_rotation(const Quat& rotation) {
    return narrow(Transform{.rotation = rotation}).rotation;
}

}  // namespace

std::optional<HumanoidMeasures> measure_humanoid(const Character& character,
                                                 const EngineSpace& space) {
    if (character.stated_roles.empty()) return {};
    Character plain = character;
    leave_space(plain, space);
    const Humanoid roles = find_humanoid(plain);
    if (!roles.is_whole()) return {};
    const Figure figure(plain, roles, plain.instances.empty());
    if (!(figure.leg_length > 0)) return {};
    HumanoidMeasures measures = measure_figure(figure);
    move_to_space(measures, space);
    return measures;
}

void pack_humanoid(Builder& builder, const HumanoidMeasures& measures,
                   runtime::HumanoidTable& table) {
    table.to_upright = narrow_rotation(measures.to_upright);
    table.leg_length = static_cast<float>(measures.leg_length);
    table.ankle_height = static_cast<float>(measures.ankle_height);
    auto packed = builder.allocate(table.joints, measures.joints.size()).begin();
    for (const auto& [role, node, along_trunk, from_figure] : measures.joints) {
        packed->node = node;
        packed->along_trunk = static_cast<float>(along_trunk);
        packed->from_figure = narrow_rotation(from_figure);
        builder.store(packed++->role, role);
    }
    std::ranges::transform(
        measures.clip_origins,
        builder.allocate(table.clip_origins, measures.clip_origins.size()).begin(),
        [](const Vec3& origin) { return narrow(origin); });
}

}  // namespace sinew::pack

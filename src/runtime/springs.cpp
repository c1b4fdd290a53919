#include "runtime/spring_parts.hpp"

// Steps have one length and keep their own clock, so the frame rate changes only how finely the
// animation is sampled. What a frame shows is a further part of a step, which is then discarded.
namespace sinew::runtime {
namespace solving {
namespace {

constexpr float step_seconds = 1 / 240.0F;
constexpr float longest_frame = 0.25F;
constexpr float earth_gravity = 9.81F;

}  // namespace
}  // namespace solving

bool Springs::advance(float seconds, const Matrix& world, Pose pose, std::span<Matrix> model,
                      const SpringOptions& options) {
    using namespace solving;
    const auto is_posed = [&](const Bone& bone) { return all_finite(model[bone.node]); };
    if (!valid_ || !PosedSkeleton{*asset_, pose.locals, model}.is_complete() ||
        !all_finite(world) || !all_finite(options.gravity) || !all_finite(options.wind) ||
        !std::ranges::all_of(bones_, is_posed))
        return false;

    read_animation(world, pose.locals, model);
    const Space& space = asset_->space;
    const Float3 gravity = direction_of(space.up) * (-earth_gravity / space.metres_per_unit);
    const Step step{options.gravity.value_or(gravity), options.wind,
                    std::cbrt(std::abs(volume_of(world)))};
    if (frames_ == 0) {
        for (Bone& bone : bones_) {
            bone.state = {};
            bone.pending_travel = {};
        }
        simulate({step.gravity, step.wind, step.scale, 0, 1, 1});
        for (Bone& bone : bones_) bone.state = bone.result;
        pending_ = 0;
        frames_ = 1;
    } else {
        run_steps(up_to(seconds, 1e9F), step);
    }

    const auto is_sound = [](const Bone& bone) {
        return all_finite(bone.result.deflection) && all_finite(bone.result.velocity);
    };
    if (std::ranges::all_of(bones_, is_sound))
        write_pose(world, pose, model, up_to(options.weight, 1));
    else
        reset();
    return true;
}

void Springs::read_animation(const Matrix& world, std::span<const Transform> locals,
                             std::span<const Matrix> model) {
    const Float3 travel = position_of(world) - origin_;
    origin_ = position_of(world);
    const auto point = [&](std::uint32_t node, const Float3& offset) {
        return transform_direction(world, transform_point(model[node], offset));
    };
    for (Bone& bone : bones_) {
        if (!bone.swings) continue;
        if (bone.child != no_index) bone.tip = xyz(locals[bone.child].translation);
        bone.head.push(point(bone.node, {}));
        bone.axis.push(transform_direction(world, transform_direction(model[bone.node], bone.tip)));
        bone.travel =
            travel + (bone.head.next - bone.head.last) + (bone.axis.next - bone.axis.last);
    }
    for (Capsule& capsule : capsules_) {
        capsule.start.push(point(capsule.collider.node, capsule.collider.offset));
        capsule.end.push(point(capsule.collider.end_node, capsule.collider.end_offset));
    }
}

void Springs::run_steps(float seconds, Step step) {
    using namespace solving;
    // Over the part of a frame that is not simulated, the chains are carried as they are.
    float left = std::min(seconds, longest_frame);
    const auto share = [&] { return seconds > 0 ? 1 - left / seconds : 1; };
    if (frames_ == 1 && seconds > 1e-6F) {
        // A character that was already moving does not start with a jolt.
        for (Bone& bone : bones_) bone.state.velocity = bone.travel * (1 / seconds);
        frames_ = 2;
    }
    step.from = share();
    step.seconds = step_seconds;
    while (pending_ + left >= step_seconds) {
        left -= step_seconds - pending_;
        pending_ = 0;
        step.to = share();
        simulate(step);
        step.from = step.to;
        for (Bone& bone : bones_) {
            bone.state = bone.result;
            bone.pending_travel = {};
        }
    }
    pending_ += left;
    step.seconds = pending_;
    step.to = 1;
    simulate(step);
    for (Bone& bone : bones_)
        bone.pending_travel = bone.pending_travel + bone.travel * (1 - step.from);
}

void Springs::write_pose(const Matrix& world, Pose pose, std::span<Matrix> model,
                         float weight) const {
    using namespace solving;
    if (weight == 0) return;
    const PosedSkeleton skeleton{*asset_, pose.locals, model};
    for (const Bone& bone : bones_) {
        if (bone.swings) {
            const Float4 swing =
                rotation_between(bone.axis.next, bone.axis.next + bone.result.deflection);
            const Float3 axis = rotate(partial_rotation(swing, weight), bone.axis.next);
            const Matrix to_parent = inverse(product(world, skeleton.parent_matrix(bone.node)));
            skeleton.rotate_in_parent(
                bone.node,
                rotation_between(transform_direction(matrix_of(pose.locals[bone.node]), bone.tip),
                                 transform_direction(to_parent, axis)));
        }
        skeleton.update_node(bone.node);
    }
}

}  // namespace sinew::runtime

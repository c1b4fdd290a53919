#include "runtime/animator_layer.hpp"

#include <algorithm>

#include "runtime/fades.hpp"
#include "runtime/joint_math.hpp"
#include "runtime/layers.hpp"

namespace sinew::runtime {
namespace {

/// An additive layer's weight has no natural limit, but its square must stay finite.
constexpr float heaviest_additive_layer = 1e6F;

std::vector<float> copy_mask(std::span<const float> mask, std::size_t count) {
    std::vector<float> copy(mask.empty() ? 0 : count);
    for (std::size_t at = 0; at < copy.size(); ++at) copy[at] = up_to(mask[at], 1);
    return copy;
}

/// For each item, how much the layers below count, and how much this one does.
void split_weights(float weight, std::span<const float> mask,
                   std::array<std::vector<float>, 2>& weights) {
    for (std::size_t at = 0; at < weights[0].size(); ++at) {
        weights[1][at] = mask.empty() ? weight : weight * mask[at];
        weights[0][at] = 1 - weights[1][at];
    }
}

/// Replaces the rotations of `pose` by a blend of `below` and `context.mix` in model space.
void blend_in_model_space(const PoseBuffer& below, PoseBuffer& pose, AnimatorContext& context) {
    auto& [of_below, of_layer, of_result] = context.model_rotations;
    for (std::size_t node = 0; node < pose.locals.size(); ++node) {
        const std::uint32_t parent = context.character->parents[node];
        const auto in_model = [&](const std::vector<Float4>& model, const Transform& local) {
            return product(parent == no_index ? identity_rotation : model[parent],
                           unscaled_rotation(local));
        };
        of_below[node] = in_model(of_below, below.locals[node]);
        of_layer[node] = in_model(of_layer, context.mix.locals[node]);
        Transform& local = pose.locals[node];
        const float share = context.node_weights[1][node];
        if (share == 0) {
            of_result[node] = in_model(of_result, local);
            continue;
        }
        of_result[node] = nlerp(of_below[node], of_layer[node], share);
        set_model_rotation(local, parent == no_index ? identity_rotation : of_result[parent],
                           of_result[node]);
    }
}

Motion scaled_motion(const Motion& motion, float factor) {
    return {motion.travel * factor, motion.turn * factor};
}

}  // namespace

AnimatorLayer::AnimatorLayer(const Asset& character, const LayerOptions& options, PoseHistory below)
    : mode_(options.mode),
      node_mask_(copy_mask(options.node_mask, character.parents.size())),
      morph_mask_(copy_mask(options.morph_mask, character.stored_morph_weights.size())),
      stack_(character, mode_ == LayerMode::additive, options.reference),
      result_(std::move(below)),
      inertialisation_(character) {}

void AnimatorLayer::play(const BoundClip& clip, const BlendSpace& space, const PlayOptions& options,
                         AnimatorContext& context) {
    const float seconds = up_to(options.fade_seconds, static_cast<float>(longest_step));
    const bool is_inertialised = options.transition == Transition::inertialized;
    stack_.push({clip, space, options, parameter_}, is_inertialised ? 0 : seconds, context);
    if (is_inertialised || seconds == 0) {
        inertialisation_.cancel();
        waiting_seconds_ = seconds;
    }
}

void AnimatorLayer::set_weight(float weight) {
    weight_ = up_to(weight, mode_ == LayerMode::additive ? heaviest_additive_layer : 1);
}

void AnimatorLayer::set_parameter(Float2 parameter) {
    parameter_ = parameter;
    newest().set_parameter(parameter);
}

void AnimatorLayer::start_transition(const PoseHistory& below, float step,
                                     AnimatorContext& context) {
    if (waiting_seconds_ == 0) return;
    // The new clip may have no past, so its velocity is taken forwards. That of the layers below
    // is taken as before, so that it cancels wherever this layer does not count.
    auto& [now, earlier, later] = context.transition;
    apply(0, below.latest, now, context);
    apply(0, below.earlier, earlier, context);
    apply(step, below.latest, later, context);
    inertialisation_.start({result_.latest, result_.earlier, result_.latest}, {now, earlier, later},
                           std::abs(step), waiting_seconds_);
    waiting_seconds_ = 0;
    old_velocity_ = velocity_;
}

void AnimatorLayer::advance(float seconds, const PoseBuffer& below, Motion& motion,
                            AnimatorContext& context, std::vector<PassedEvents>& events) {
    const Root& root = context.root;
    float on_root = mode_ == LayerMode::additive ? 0 : weight_;
    if (root.node < node_mask_.size()) on_root *= node_mask_[root.node];
    const auto [own, coverage] =
        stack_.advance(seconds, on_root > 0 ? root : Root(), weight_, events);
    motion = scaled_motion(motion, 1 - coverage * on_root);
    motion = {motion.travel + own.travel * on_root, motion.turn + own.turn * on_root};

    const float elapsed = std::abs(seconds);
    if (on_root > 0 && inertialisation_.share() < 1) {
        const float share =
            mean_share(inertialisation_.share(), elapsed / inertialisation_.seconds());
        motion = mixed(scaled_motion(old_velocity_, elapsed), motion, share);
    }
    inertialisation_.advance(elapsed);
    if (elapsed >= shortest_velocity_step) {
        velocity_ = scaled_motion(motion, 1 / elapsed);
        std::swap(result_.earlier, result_.latest);
    }
    apply(0, below, result_.latest, context);
    inertialisation_.apply(result_.latest);
}

void AnimatorLayer::apply(double seconds, const PoseBuffer& below, PoseBuffer& pose,
                          AnimatorContext& context) const {
    const float weight = weight_ > 0 ? weight_ * stack_.mix(seconds, context) : 0;
    if (weight == 0 || mode_ == LayerMode::additive) {
        pose = below;
        if (weight > 0)
            add(*context.character, {context.mix, weight, node_mask_, morph_mask_}, pose);
        return;
    }
    if (weight >= 1 && node_mask_.empty() && morph_mask_.empty())
        return std::swap(pose, context.mix);
    split_weights(weight, node_mask_, context.node_weights);
    split_weights(weight, morph_mask_, context.morph_weights);
    const Layer layers[] = {{below, 1, context.node_weights[0], context.morph_weights[0]},
                            {context.mix, 1, context.node_weights[1], context.morph_weights[1]}};
    blend(*context.character, layers, pose);
    if (mode_ == LayerMode::model_space) blend_in_model_space(below, pose, context);
}

}  // namespace sinew::runtime

#include "runtime/fade_stack.hpp"

#include <algorithm>

#include "runtime/fades.hpp"
#include "sinew/runtime/math.hpp"

namespace sinew::runtime {

AnimatorContext::AnimatorContext(const Asset& asset, const Root& motion_root)
    : character(&asset),
      root(motion_root),
      samples{PoseBuffer(asset), PoseBuffer(asset), PoseBuffer(asset)},
      current(asset),
      mix(asset),
      transition(samples) {
    node_weights.fill(std::vector<float>(asset.parents.size()));
    morph_weights.fill(std::vector<float>(asset.stored_morph_weights.size()));
    model_rotations.fill(std::vector<Float4>(asset.parents.size()));
}

FadeStack::FadeStack(const Asset& character, bool is_additive, ConstPose reference)
    : is_additive_(is_additive), held_(character) {
    if (reference.locals.empty()) return;
    reference_.emplace(character);
    std::copy_n(reference.locals.begin(), held_.locals.size(), reference_->locals.begin());
    std::copy_n(reference.morph_weights.begin(), held_.morph_weights.size(),
                reference_->morph_weights.begin());
}

void FadeStack::push(PlayState state, float fade_seconds, AnimatorContext& context) {
    const bool fades = fade_seconds > 0;
    if (!fades) {
        drop_oldest(count_);
    } else if (count_ == capacity) {
        const float coverage = mix_oldest(2, 0, context);
        std::swap(held_, context.mix);
        drop_oldest(1);
        entries_[0] = {};
        held_coverage_ = coverage;
    }
    entries_[count_++] = {std::move(state), fade_seconds, fades ? 0.0F : 1.0F};
}

void FadeStack::drop_oldest(std::size_t count) {
    if (count == 0) return;
    std::shift_left(entries_.begin(), entries_.end(), static_cast<std::ptrdiff_t>(count));
    count_ -= count;
    held_coverage_ = 0;
}

FadeStack::Step FadeStack::advance(float seconds, const Root& root, float weight,
                                   std::vector<PassedEvents>& events) {
    Step step;
    float left = 1;                      // Of the weight, for this entry and those before it.
    float lifetime = std::abs(seconds);  // Until a later one hides it.
    std::size_t hidden = 0;
    for (std::size_t index = count_; index-- > 0;) {
        auto& [state, fade_seconds, share] = entries_[index];
        const float rise = index > 0 ? std::abs(seconds) / fade_seconds : 0;
        const float own = left * mean_share(share, rise);
        left -= own;

        const PlayState::Clock end = state.after(seconds);
        if (weight > 0 && lifetime > 0) {
            state.add_events(
                lifetime < std::abs(seconds) ? state.after(std::copysign(lifetime, seconds)) : end,
                weight * own, events);
        }
        const Motion motion = state.motion_until(end, root);
        step.motion = {step.motion.travel + motion.travel * own,
                       step.motion.turn + motion.turn * own};
        step.coverage += own * (!state.empty() ? 1 : index == 0 ? held_coverage_ : 0);
        state.move_to(end);

        if (index > 0) lifetime = std::min(lifetime, (1 - share) * fade_seconds);
        share = std::min(share + rise, 1.0F);
        if (share == 1) hidden = std::max(hidden, index);
    }
    drop_oldest(hidden);
    return step;
}

/// Leaves it in `context.current`.
void FadeStack::sample(const PlayState& state, double seconds, AnimatorContext& context) const {
    state.sample(seconds, context.root, false, context.samples);
    std::swap(context.samples[0], context.current);
    if (!is_additive_) return;
    if (!reference_) state.sample(0, context.root, true, context.samples);
    subtract(*context.character, context.current, reference_ ? *reference_ : context.samples[0],
             context.current);
}

float FadeStack::mix_oldest(std::size_t count, double seconds, AnimatorContext& context) const {
    float coverage = held_coverage_;
    if (coverage > 0) context.mix = held_;
    for (std::size_t index = coverage > 0 ? 1 : 0; index < count; ++index) {
        const Entry& entry = entries_[index];
        coverage *= 1 - entry.share;
        if (entry.state.empty() || entry.share == 0) continue;
        sample(entry.state, seconds, context);
        if (coverage > 0) {
            const Layer layers[] = {{context.mix, coverage}, {context.current, entry.share}};
            blend(*context.character, layers, context.mix);
        } else {
            std::swap(context.mix, context.current);
        }
        coverage += entry.share;
    }
    return coverage;
}

}  // namespace sinew::runtime

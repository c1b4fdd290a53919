#pragma once

#include "runtime/play_state.hpp"

namespace sinew::runtime {

/// What the layers of one animator share: the character, and room to work in.
struct AnimatorContext {
    AnimatorContext(const Asset& asset, const Root& motion_root);

    const Asset* character;
    Root root;
    std::array<PoseBuffer, 3> samples;
    PoseBuffer current;  ///< Of one clip or blend space.
    PoseBuffer mix;      ///< Of all that one layer plays.
    std::array<PoseBuffer, 3> transition;
    std::array<std::vector<float>, 2> node_weights;
    std::array<std::vector<float>, 2> morph_weights;
    std::array<std::vector<Float4>, 3> model_rotations;
};

/// All that one layer plays. Each state fades in over the mix of those before it. An empty state
/// lets the layers below show through.
class FadeStack {
public:
    static constexpr std::size_t capacity = 4;

    struct Step {
        Motion motion;       ///< With the share of empty states counted as none.
        float coverage = 0;  ///< The mean share of the others.
    };

    /// With `is_additive`, it mixes differences: from `reference`, or else from first frames.
    FadeStack(const Asset& character, bool is_additive, ConstPose reference);

    void push(PlayState state, float fade_seconds, AnimatorContext& context);
    [[nodiscard]] PlayState& newest() { return entries_[count_ - 1].state; }
    [[nodiscard]] const PlayState& newest() const { return entries_[count_ - 1].state; }

    /// `events` has room for those of every state, which count at `weight`.
    Step advance(float seconds, const Root& root, float weight, std::vector<PassedEvents>& events);

    /// Leaves the pose after that much time in `context.mix`, and returns how much it counts.
    float mix(double seconds, AnimatorContext& context) const {
        return mix_oldest(count_, seconds, context);
    }

private:
    struct Entry {
        PlayState state;
        float fade_seconds = 0;
        float share = 1;
    };

    float mix_oldest(std::size_t count, double seconds, AnimatorContext& context) const;
    void sample(const PlayState& state, double seconds, AnimatorContext& context) const;
    void drop_oldest(std::size_t count);

    bool is_additive_;
    std::optional<PoseBuffer> reference_;
    std::array<Entry, capacity> entries_;
    std::size_t count_ = 1;
    /// When a fade needs one more entry, the oldest two become this pose, in an empty first entry.
    PoseBuffer held_;
    float held_coverage_ = 0;
};

}  // namespace sinew::runtime

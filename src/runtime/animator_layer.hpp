#pragma once

#include "runtime/fade_stack.hpp"
#include "runtime/inertialisation.hpp"

namespace sinew::runtime {

/// Over a shorter step, rounding would swamp the change in a pose.
inline constexpr float shortest_velocity_step = 1e-4F;

/// The pose after some layers, as the last two steps left it.
struct PoseHistory {
    explicit PoseHistory(const Asset& asset) : latest(asset), earlier(asset) {}

    PoseBuffer latest;
    PoseBuffer earlier;
};

/// One layer of an `Animator`.
class AnimatorLayer {
public:
    /// The options' spans are empty or long enough. `below` is the result of the layers before it.
    AnimatorLayer(const Asset& character, const LayerOptions& options, PoseHistory below);

    void play(const BoundClip& clip, const BlendSpace& space, const PlayOptions& options,
              AnimatorContext& context);
    void set_weight(float weight);
    void set_parameter(Float2 parameter);
    [[nodiscard]] PlayState& newest() { return stack_.newest(); }
    [[nodiscard]] const PlayState& newest() const { return stack_.newest(); }

    /// Starts an inertialised transition, if one is waiting. `step` is the signed time between the
    /// poses of a history, or 0 if they give no velocity.
    void start_transition(const PoseHistory& below, float step, AnimatorContext& context);

    /// `motion` is that of the layers before it, and gains its own.
    void advance(float seconds, const PoseBuffer& below, Motion& motion, AnimatorContext& context,
                 std::vector<PassedEvents>& events);

    [[nodiscard]] const PoseHistory& result() const { return result_; }

private:
    /// `pose` becomes `below` with this layer over it, as it will be after that much time.
    void apply(double seconds, const PoseBuffer& below, PoseBuffer& pose,
               AnimatorContext& context) const;

    LayerMode mode_;
    std::vector<float> node_mask_;
    std::vector<float> morph_mask_;
    float weight_ = 1;
    Float2 parameter_{0, 0};
    FadeStack stack_;
    PoseHistory result_;

    Inertialisation inertialisation_;
    float waiting_seconds_ = 0;  ///< Of a transition that has yet to start.
    Motion velocity_;            ///< The root's motion a second, in the last step.
    Motion old_velocity_;        ///< The same as the transition started.
};

}  // namespace sinew::runtime

#pragma once

#include <optional>

#include "sinew/runtime/blend_space.hpp"

namespace sinew::runtime {

/// How a layer acts on the pose that the layers before it have made.
enum class LayerMode {
    override,     ///< Replaces each node's transform, relative to its parent.
    additive,     ///< Adds the difference from a reference pose.
    model_space,  ///< Overrides, with rotations in model space: an aim is kept as the hips sway.
};

/// The spans are copied.
struct LayerOptions {
    LayerMode mode = LayerMode::override;
    std::span<const float> node_mask{};   ///< From 0 to 1 for each node, unless empty.
    std::span<const float> morph_mask{};  ///< Likewise for each morph weight.
    /// For an additive layer. If it is empty, each clip's first frame is its reference.
    ConstPose reference{};
};

enum class Transition {
    cross_fade,  ///< What was playing goes on, and fades out evenly.
    /// It stops at once. The difference in pose and velocity dies away, so only the new clip is
    /// sampled.
    inertialized,
};

struct PlayOptions {
    float fade_seconds = 0;
    Transition transition = Transition::cross_fade;
    bool loop = true;  ///< If not, the last pose holds. Clips kept in phase by events always loop.
    float speed = 1;   ///< Below 0, it plays backwards.
    /// As `Animator::time` counts. The default is the start or, backwards, the end.
    std::optional<double> start{};
};

struct PlayedEvent {
    const Event* event = nullptr;
    std::uint32_t layer = 0;
    float weight = 0;  ///< How much its clip counted in the step, with the layer's weight.
};

/// Plays layers of clips and blend spaces on one character, whose asset must outlive it. It
/// allocates when it is made or copied and when a layer is added, and never otherwise.
///
/// Layer 0 is always there, and overrides the stored pose. A function that is given a layer that
/// is not there, or a clip that is empty or bound to another character, returns false or zero.
class Animator {
public:
    /// Given a root, it takes that node's motion out of the pose and reports it through `motion`.
    explicit Animator(const Asset& character, const Root& root = {});
    Animator(const Animator& other);
    Animator(Animator&& other) noexcept;
    Animator& operator=(Animator other) noexcept;
    ~Animator();

    /// Returns its number, or `no_index` if a span is too short. It plays nothing yet.
    std::uint32_t add_layer(const LayerOptions& options = {});

    // These take effect in the next `advance`.
    bool play(std::uint32_t layer, const BoundClip& clip, const PlayOptions& options = {});
    bool play(std::uint32_t layer, const BlendSpace& space, const PlayOptions& options = {});
    /// Fades to nothing, so that the layers before it show.
    bool stop(std::uint32_t layer, float fade_seconds = 0,
              Transition transition = Transition::cross_fade);
    /// From 0 to 1, or more for an additive layer. It starts at 1.
    bool set_weight(std::uint32_t layer, float weight);
    /// For the layer's blend space, and those that it plays later.
    bool set_parameter(std::uint32_t layer, Float2 parameter);
    bool set_speed(std::uint32_t layer, float speed);

    /// Lets up to a million seconds pass, and makes the pose afresh. Speed scales that time for
    /// clips, but not for fades.
    void advance(float seconds);

    /// Of the layer's newest clip, in seconds. For a blend space it is the phase: 0 at the first
    /// event of its cycle, 1 at the second and so on, or from 0 to 1 where it has none.
    [[nodiscard]] double time(std::uint32_t layer) const;
    /// Whether that does not loop and has reached the end that it was heading for.
    [[nodiscard]] bool finished(std::uint32_t layer) const;

    /// Takes the next of the events that the last `advance` passed. Each clip's come in order.
    std::optional<PlayedEvent> next_event();
    /// The root's step during the last `advance`.
    [[nodiscard]] const Motion& motion() const;

    /// The result, which may be changed until the next `advance`. IK keeps the two in agreement.
    /// After changing `pose` in any other way, call `update_model`.
    [[nodiscard]] Pose pose();
    [[nodiscard]] ConstPose pose() const;
    [[nodiscard]] std::span<Matrix> model();
    [[nodiscard]] std::span<const Matrix> model() const;
    void update_model();

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace sinew::runtime

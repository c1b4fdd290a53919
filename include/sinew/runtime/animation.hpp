#pragma once

#include "sinew/runtime/asset.hpp"

/// From clips to matrices, over memory that the caller owns. These keep no state, so any number of
/// threads can play one asset. One that is given too short a span returns false and writes nothing.
namespace sinew::runtime {

/// A pose that is only read.
struct ConstPose {
    std::span<const Transform> locals;
    std::span<const float> morph_weights;
};

struct Pose {
    std::span<Transform> locals;     ///< For each node, relative to its parent.
    std::span<float> morph_weights;  ///< As many as `Asset::stored_morph_weights`.

    operator ConstPose() const { return {locals, morph_weights}; }
};

/// The pose that the source was saved in.
bool stored_pose(const Asset& asset, Pose pose);

/// The pose at `seconds` from the start of `clip`. Times outside the clip take its nearer end. Any
/// time costs the same, whatever was sampled before. It returns false for a clip of another asset,
/// which needs a `Binding`.
bool sample(const Asset& asset, const Clip& clip, float seconds, Pose pose);

/// The same for one node. A node that is not there gives the identity, and a clip of another
/// asset the stored transform.
[[nodiscard]] Transform sample_node(const Asset& asset, const Clip& clip, float seconds,
                                    std::uint32_t node);

/// Where a clip that repeats for ever, both ways, stands at `seconds`: from 0 to its duration.
/// A time that is not finite gives 0.
[[nodiscard]] float loop_time(const Clip& clip, double seconds);

/// A pose, and how much it counts. A weight or a mask's entry below 0 counts as 0.
struct Layer {
    ConstPose pose;
    float weight = 1;
    std::span<const float> node_mask{};   ///< Multiplies `weight` for each node, unless empty.
    std::span<const float> morph_mask{};  ///< Likewise for each morph weight.
};

/// Sets the entries of `node` and of everything under it to `value`, and leaves the others.
/// Returns false if there is no such node.
bool mask_subtree(const Asset& asset, std::uint32_t node, float value, std::span<float> node_mask);

/// The weighted mean of the layers, node by node and morph by morph, so only the ratios of weights
/// matter. Where they total nothing, it is the stored pose. Rotations are summed along the shorter
/// arc and normalised. `result` may be one of the layers' poses.
bool blend(const Asset& asset, std::span<const Layer> layers, Pose result);

/// What must be added to `reference` to give `pose`. `difference` may be either of them.
bool subtract(const Asset& asset, ConstPose pose, ConstPose reference, Pose difference);

/// Adds a result of `subtract` to `pose`: all of it at weight 1, and more above that. Translations
/// and morph weights add, scales multiply, and each node turns about its own axes.
bool add(const Asset& asset, const Layer& difference, Pose pose);

/// The node whose movement over the ground stands for the whole character's, such as the hips.
/// The ground is perpendicular to the up axis of `Asset::space`.
struct Root {
    std::uint32_t node = no_index;  ///< With none, there is no root motion.
    bool turns = true;              ///< If not, only travel counts, and turning stays in the pose.
};

/// A step over the ground: move by `travel`, then turn about the model's origin.
struct Motion {
    Float3 travel{0, 0, 0};  ///< In model space as it stood before the step.
    float turn = 0;          ///< Radians about the up axis, from -pi to pi.
};

/// The step from one time of a clip to another, which may be earlier. Times outside the clip go
/// on into further loops, each of which starts where the last ended.
[[nodiscard]] Motion root_motion(const Asset& asset, const Clip& clip, const Root& root,
                                 double from_seconds, double to_seconds);

/// Takes that motion out of a pose sampled at `seconds`, so that the root keeps the place and the
/// heading that it has at the clip's start. Its height and its lean stay.
bool remove_root_motion(const Asset& asset, const Clip& clip, const Root& root, float seconds,
                        Pose pose);

/// For each node, the matrix from its space to the model's.
bool local_to_model(const Asset& asset, std::span<const Transform> locals, std::span<Matrix> model);

}  // namespace sinew::runtime

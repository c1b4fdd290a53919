#pragma once

#include "sinew/runtime/asset.hpp"

/// From clips to matrices, over memory that the caller owns. These keep no state, so any number of
/// threads can play one asset. One that is given too short a span returns false and writes nothing.
namespace sinew::runtime {

struct Pose {
    std::span<Transform> locals;     ///< For each node, relative to its parent.
    std::span<float> morph_weights;  ///< As many as `Asset::stored_morph_weights`.
};

/// The pose that the source was saved in.
bool stored_pose(const Asset& asset, Pose pose);

/// The pose at `seconds` from the start of `clip`, which is one of the asset's. Times outside the
/// clip take its nearer end. Any time costs the same, whatever was sampled before.
bool sample(const Asset& asset, const Clip& clip, float seconds, Pose pose);

/// The same for one node. A node that is not there gives the identity.
[[nodiscard]] Transform sample_node(const Asset& asset, const Clip& clip, float seconds,
                                    std::uint32_t node);

/// For each node, the matrix from its space to the model's.
bool local_to_model(const Asset& asset, std::span<const Transform> locals, std::span<Matrix> model);

}  // namespace sinew::runtime

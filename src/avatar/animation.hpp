#pragma once

#include "avatar/expressions.hpp"

/// Playing a VRM animation, which is a character with the nodes and the settings of a `.vrma`.
namespace sinew::avatar {

/// Whether `source` is a VRM animation and `character` a VRM.
bool plays_by_vrm_rule(const Character& character, const Character& source);

/// The node tracks of each clip of `source`, for `character`, by the specification's rule: each
/// bone rotates from its T-pose as the source's does, and the hips' position scales by their
/// height.
std::vector<std::vector<NodeTrack>> play_bones(const Character& character, const Character& source,
                                               Report& report);

/// For each clip, the weights of its expressions. Their nodes' tracks, and that of the gaze, are
/// taken out of it.
std::vector<ExpressionKeys> take_expressions(Character& source, Report& report);

/// Whether the expressions of `animation` give the morphs of `character` the weights that its first
/// clip does, on each frame.
bool plays_same_morphs(const Character& character, Character animation);

}  // namespace sinew::avatar

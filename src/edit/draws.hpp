#pragma once

#include <set>

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

/// What a character costs to draw, and edits that change that and leave the surface where it is.
namespace sinew {

/// Those that its faces use, ascending. `no_index` counts as one.
std::vector<Index> materials_in(const Mesh& mesh);

/// One for each material of each instance, hidden or not.
std::size_t count_draws(const Character& character);

/// The joints of its skin, and one more if any point follows the mesh's node.
std::size_t palette_size(const Mesh& mesh);

/// Makes one mesh of the instances that share materials, directly or through others. The report
/// has the draws before and after, and each instance that stays apart with the reason. Those on
/// `vrm_nodes` have VRM settings of their own, and stay apart.
void join_by_material(Character& character, Report& report, const std::set<Index>& vrm_nodes = {});

/// Replaces each mesh whose palette has more than `most_joints` by pieces that have only the joints
/// that they use, and any `BindRecords`. Throws `Error` with `ErrorCode::mismatch`, having changed
/// nothing, if one face needs more.
void split_by_palette(Character& character, std::size_t most_joints, Report& report);

}  // namespace sinew

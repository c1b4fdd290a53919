#pragma once

#include <map>
#include <set>

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

/// Which instances can become one mesh.
namespace sinew {

/// A morph's `morph_key`, and how many before it in its mesh have the same.
using MorphId = std::pair<std::string, std::size_t>;
std::vector<MorphId> morph_ids(const Mesh& mesh);

struct JoinPart {
    Index instance = 0;
    /// From its mesh's space to the world of the bind pose. It is invertible, and a mirror if the
    /// instance is drawn as one.
    Mat4 placement{1.0};
};

/// Lists of two or more. The first of each is its largest skinned part, if it has one, and skins by
/// the method that all can. Notes each instance that shares a material and must stay apart.
std::vector<std::vector<JoinPart>> find_join_groups(const Character& character,
                                                    const std::set<Index>& vrm_nodes,
                                                    Report& report);

}  // namespace sinew

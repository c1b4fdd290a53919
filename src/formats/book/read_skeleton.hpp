#pragma once

#include "formats/book/layout.hpp"
#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

namespace sinew::book {

/// Throws if a child is out of range or has two parents, if the children form a cycle, or if a
/// T-pose matrix has no inverse.
void check_skeleton(const AnimationFile& file);

/// Whether one set of nodes and binds can play both.
bool same_skeleton(const AnimationFile& a, const AnimationFile& b);

/// Adds the bones as nodes that stand in the T-pose, and a clip for each of `files`, which have
/// the same skeleton. Returns a joint for each bone.
std::vector<Joint> add_skeleton(std::span<const AnimationFile> files, Character& character,
                                Report& report);

}  // namespace sinew::book

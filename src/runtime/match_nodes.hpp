#pragma once

#include <vector>

#include "sinew/runtime/binding.hpp"

/// Whether a library's keys mean the same on a character's skeleton.
namespace sinew::runtime {

/// For each node of the library, the character's node of that name, or `no_index`.
std::vector<std::uint32_t> match_nodes(const Asset& library, const Asset& character);

/// For each morph weight of the library, the character's, or `no_index`.
std::vector<std::uint32_t> match_morphs(const Asset& library, const Asset& character);

/// Takes away the match of each node that is no joint, that no clip moves, and that is in another
/// place in the character's hierarchy. Such a node only shares a name.
void unmatch_misplaced_nodes(const Asset& library, const Asset& character,
                             std::span<std::uint32_t> matches);

struct SkeletonDifference {
    BindStatus status = BindStatus::ok;
    std::uint32_t node = no_index;  ///< Of the library.
};

/// `matches` is from `match_nodes`.
SkeletonDifference compare_skeletons(const Asset& library, const Asset& character,
                                     std::span<const std::uint32_t> matches);

}  // namespace sinew::runtime

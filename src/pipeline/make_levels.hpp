#pragma once

#include "sinew/pipeline/jobs.hpp"

namespace sinew {

inline constexpr std::size_t most_lod_targets = 16;

/// Throws `Error` with `ErrorCode::usage` at a target that means nothing.
void require_sound_targets(std::span<const LodTarget> targets);

/// Replaces the character's levels of detail with one for each target, and measures them.
std::vector<LodResult> make_levels(Character& character, std::span<const LodTarget> targets,
                                   Report& report);

/// What a level that missed its target came to instead.
std::string describe_miss(const LodResult& result, const LodTarget& target);

}  // namespace sinew

#pragma once

#include "sinew/formats/files.hpp"

namespace sinew::bvh {

/// Programs disagree on whether a position adds to its joint's offset or replaces it. This tells
/// which from the data, and makes the only clip's positions, which are as the file has them, local
/// translations. `keyed_axes` has for each track 1 on the axes with a position channel, else 0.
///
/// For a root, the first evidence that applies decides: the other joints replace their offsets; one
/// reading brings the lowest joint to the floor; the root starts at its offset; the other joints
/// add to theirs, or the root starts at zero. With none, it is absolute unless relative is nearer
/// to the floor, with a warning.
void resolve_positions(Character& character, std::span<const Vec3> keyed_axes,
                       const ReadOptions& options, Report& report);

}  // namespace sinew::bvh

#pragma once

#include "edit/clips.hpp"
#include "sinew/check/diff.hpp"

namespace sinew {

struct ClipPair {
    const Clip* first = nullptr;
    const Clip* second = nullptr;
};

/// Pairs clips by name, however a format has respelled it, and then those left by their order if
/// that cannot be in doubt. A clip that moves and has no partner goes into `differences`.
std::vector<ClipPair> pair_clips(const Character& first, const Character& second,
                                 std::vector<Difference>& differences);

}  // namespace sinew

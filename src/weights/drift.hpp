#pragma once

#include "weights/match_surfaces.hpp"

namespace sinew {

/// A character, and the sheet that was made of its meshes.
struct Wearer {
    const Character& character;
    const Sheet& sheet;
};

/// How much the distance from a sample of the matched points to their places on the source changes
/// in the source's motion. `counterparts` has the target's node for each of the source's.
SurfaceError measure_drift(const Wearer& target, const Wearer& source, const SurfaceMatch& match,
                           std::span<const Index> counterparts);

}  // namespace sinew

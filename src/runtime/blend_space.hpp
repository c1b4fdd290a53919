#pragma once

#include "runtime/phase_map.hpp"
#include "runtime/triangulation.hpp"

namespace sinew::runtime {

struct BlendSpace::Data {
    /// Null if it is empty.
    static const Data* of(const BlendSpace& space) { return space.data_.get(); }

    Triangulation triangulation;
    std::vector<BoundClip> clips;
    std::vector<PhaseMap> phases;  ///< For each clip.
    std::size_t cycle_length = 0;  ///< It is 0 if the clips go by their durations.
};

}  // namespace sinew::runtime

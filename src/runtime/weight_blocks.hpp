#pragma once

#include <vector>

#include "sinew/runtime/skinning.hpp"

namespace sinew::runtime {

/// A mesh's weights as the kernels read them: for each block of vertices, its joints, and each
/// one's weight on every vertex. A kernel then skins a vertex in each lane with no gather.
struct Skinner::Blocks {
    struct alignas(64) Weights : BlockWeights {};

    explicit Blocks(const Mesh& mesh);

    std::vector<std::uint32_t> ends;    ///< For each block, where its `joints` end.
    std::vector<std::uint16_t> joints;  ///< Into the palette: one or more for each block.
    std::vector<Weights> weights;       ///< One for each of `joints`.
};

}  // namespace sinew::runtime

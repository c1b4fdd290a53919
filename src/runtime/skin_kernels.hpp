#pragma once

#include "runtime/weight_blocks.hpp"

/// The SIMD loops. They see only whole blocks that lie end to end; `Skinner` arranges that.
namespace sinew::runtime {

/// A pose, with each array indexed as the mesh's palette is.
struct PosedPalette {
    const Skinner::Blocks* blocks;
    SkinningMethod method;
    const Matrix* matrices;
    const Matrix* normal_matrices;  ///< Null if `matrices` turn normals as well.
    const DualQuaternion* motions;
    const Matrix* stretches;
};

/// One attribute, from the first vertex of a run of blocks. `to` may be `from`, or null to skip it.
template <class Item>
struct Passage {
    const Item* from = nullptr;
    Item* to = nullptr;
};

struct BlockRun {
    std::size_t first_block = 0;
    std::size_t block_count = 0;
    Passage<Float3> positions;
    Passage<Float3> normals;
    Passage<Float4> tangents;
    const float* shares = nullptr;  ///< For the blended method.
};

void skin_blocks(const PosedPalette& palette, const BlockRun& run);

/// Whether each matrix is a rotation times one and the same positive scale.
bool are_alike_in_scale(std::span<const Matrix> matrices);

/// Adds `amount` of each offset to its vertex. `items[0]` is vertex `first`.
void add_offsets(std::span<const std::uint32_t> vertices, const Float3* offsets, float amount,
                 std::uint32_t first, Float3* items);

}  // namespace sinew::runtime

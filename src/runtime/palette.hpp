#pragma once

#include "sinew/runtime/mesh.hpp"

namespace sinew::runtime {

/// `skinning_matrices`, with no check of the indices or of the room.
void put_palette(std::span<const Joint> joints, const Matrix* model, std::uint32_t node,
                 Matrix* palette);

}  // namespace sinew::runtime

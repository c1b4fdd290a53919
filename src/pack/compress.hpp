#pragma once

#include <span>

#include "sinew/model/basics.hpp"
#include "sinew/runtime/asset.hpp"

namespace sinew::pack {

/// The steps to which a mesh's numbers are rounded.
struct MeshSteps {
    double position = 0;  ///< For the offsets of its morphs too.
    double weight = 0;    ///< The reciprocal of a whole number.
    double normal = 0;
    double uv = 0;
    double color = 0;
};

/// The chunks that `runtime::decompress` makes a plain file from.
struct CompressedStreams {
    Bytes coded;
    Bytes stored;
};

/// `steps` is for each mesh. Vertices should be in the order in which triangles first use them.
CompressedStreams compress_asset(const runtime::Asset& asset, std::span<const MeshSteps> steps);

}  // namespace sinew::pack

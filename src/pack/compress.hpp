#pragma once

#include <span>

#include "sinew/model/character.hpp"
#include "sinew/runtime/asset.hpp"

namespace sinew::pack {

/// The steps to which a mesh's numbers are rounded.
struct MeshSteps {
    double position = 0;
    double morph_offset = 0;
    double weight = 0;  ///< The reciprocal of a whole number.
    double normal = 1.0 / 127;
    double uv = 1.0 / 4096;
    double color = 1.0 / 1020;
};

/// For each mesh, steps that move its surface by about `tolerance` at most, in the clips or in test
/// bends.
std::vector<MeshSteps> choose_mesh_steps(const Character& character, double tolerance);

/// The chunks that `runtime::decompress` makes a plain file from.
struct CompressedStreams {
    Bytes coded;
    Bytes stored;
};

/// `steps` is for each mesh. Vertices should be in the order in which triangles first use them.
CompressedStreams compress_asset(const runtime::Asset& asset, std::span<const MeshSteps> steps);

}  // namespace sinew::pack

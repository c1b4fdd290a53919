#pragma once

#include "base/budget.hpp"
#include "pack/builder.hpp"
#include "sinew/model/mesh.hpp"

namespace sinew::pack {

enum class VertexOrder {
    by_joints,     ///< For skinning on the CPU.
    by_first_use,  ///< For compression. The points are renumbered likewise.
};

/// Fills all of `packed`, a record from `builder`, but `first_morph`. Throws `Error` if the mesh
/// has more joints than a palette can number.
void pack_mesh(Builder& builder, const Mesh& mesh, VertexOrder order, runtime::Mesh& packed);

/// The source's points in their order, with triangles for faces. The morphs' weights are left at 0.
Mesh unpack_mesh(const runtime::Mesh& packed);

/// The same for one of an asset's, with its stored morph weights.
Mesh unpack_stored_mesh(const runtime::Asset& asset, const runtime::Mesh& packed, Budget& budget);

}  // namespace sinew::pack

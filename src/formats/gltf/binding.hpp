#pragma once

#include <span>

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

namespace sinew::gltf {

/// A skin as glTF wants it.
struct Binding {
    /// For each point, positive weights, largest first, whose total in single precision is exactly
    /// one. A point that had none has the joint after the skin's last: its mesh's node.
    Rows<Influence> weights;
    bool uses_mesh_node = false;
    /// From the mesh's space to the space in which its points are written. Engines cull a skinned
    /// mesh by the bounds of those points, so they belong where the mesh stands in the world.
    Mat4 bake{1.0};
};

/// `mesh` has a skin, and stands on `node`. `world` is the stored pose. `scales_vary` tells
/// whether any clip changes a node's scale.
Binding bind_for_gltf(const Mesh& mesh, Index node, std::span<const Mat4> world, bool scales_vary,
                      Report& report);

bool scales_vary(const Character& character);

}  // namespace sinew::gltf

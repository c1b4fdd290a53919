#pragma once

#include <optional>

#include "formats/gltf/binding.hpp"

namespace sinew::gltf {

/// An instance on a node of its own.
struct Placement {
    Instance instance;
    std::vector<Joint> joints;  ///< None if the mesh has no skin.
};

/// A character's nodes, changed to meet glTF's rules: a node has at most one mesh, a skinned mesh's
/// node is a root with no transform, and a skin's joints are distinct and have a common root.
struct Arrangement {
    /// The character's keep their indices. Added ones follow, so a parent may come after its child.
    std::vector<Node> nodes;
    std::vector<Placement> placements;
    std::vector<std::optional<Binding>> bindings;  ///< For each mesh.
};

/// Meshes with no faces get no placement.
Arrangement arrange(const Character& character, Report& report);

}  // namespace sinew::gltf

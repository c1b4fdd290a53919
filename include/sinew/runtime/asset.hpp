#pragma once

#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/mesh.hpp"

namespace sinew::runtime {

/// A mesh placed on a node.
struct Instance {
    std::uint32_t node;
    std::uint32_t mesh;
    std::uint32_t visible;  ///< 0 or 1.
};

/// A whole `.sinew`, used where it lies.
struct Asset {
    std::uint8_t signature[8];
    std::uint32_t version;
    std::uint32_t checksum;
    std::uint64_t file_size;

    /// The skeleton, which holds every node. A parent comes before its children.
    Array<std::uint32_t> parents;  ///< `no_index` for a root.
    Array<Text> node_names;
    Array<Transform> stored_locals;  ///< For each node, in the pose that the source was saved in.
    Array<float> stored_morph_weights;  ///< For each morph of each mesh, likewise.

    Array<Mesh> meshes;
    Array<Instance> instances;
    Array<Clip> clips;
};

}  // namespace sinew::runtime

#pragma once

#include <unordered_map>

#include "formats/usd/stage.hpp"

namespace sinew::usd {

/// A Skeleton prim, whose joints are no prims but paths in an array.
struct Skeleton {
    Index frame = no_index;  ///< The node in whose space the root joints are.
    std::unordered_map<std::string_view, Index> joint_of_path;
    std::vector<Index> nodes;         ///< For each joint.
    std::vector<Mat4> inverse_binds;  ///< From the world. For each joint, or none.

    struct Channel {
        double stored = 0;
        Keys<double> weight;
    };
    /// The blend-shape weights of its animation.
    std::map<std::string_view, Channel> channels;
};

/// A character that is being made of a stage, in the stage's space and with one clip.
struct Scene {
    const Stage& stage;
    Input& input;
    Character character;
    std::map<const Prim*, Skeleton> skeletons;
    /// USD has one side or two for each mesh, and Sinew for each material.
    std::map<std::pair<const Prim*, bool>, Index> materials;
    std::map<std::string, Index> images;

    Clip& clip() { return character.clips[0]; }
    /// Reports a loss that concerns a prim.
    void lose(std::string id, const Prim& prim, std::string_view what);
};

/// Adds the joints, under the node `frame`, and their tracks.
Skeleton read_skeleton(Scene& scene, const Prim& prim, Index frame);

/// With its materials, but no skin or blend shapes. Points that vary become morphs, with tracks for
/// the next mesh of the character.
Mesh read_mesh(Scene& scene, const Prim& prim);

/// `mesh` says which UV set has which name.
Index read_material(Scene& scene, const Prim& prim, const Mesh& mesh, bool is_double_sided);

void read_blend_shapes(Scene& scene, const Prim& prim, const Skeleton* skeleton, Mesh& mesh);
void read_skin(Scene& scene, const Prim& prim, const Skeleton& skeleton, Mesh& mesh);

}  // namespace sinew::usd

#pragma once

#include <span>

#include "formats/gltf/document.hpp"

/// The reader's steps, in the order in which they run.
namespace sinew::gltf {

void read_materials(Document& document, Character& character);

/// What became of one of the file's nodes.
struct NodeLink {
    Index node = no_index;  ///< Into `Character::nodes`.
    Index mesh = no_index;  ///< Into `Character::meshes`, if it has an instance.
    bool in_scene = false;
};

/// Adds the nodes, parents first, and returns a link for each in the file's order.
std::vector<NodeLink> read_nodes(Document& document, Character& character);

/// `skin`, if there is one, has its joints already, and gets its weights here.
Mesh read_mesh(Document& document, const Json& source, std::optional<Skin> skin);

/// Adds the meshes, their skins and their instances, and notes each node's mesh in its link.
void read_instances(Document& document, std::span<NodeLink> links, Character& character);

Clip read_clip(Document& document, const Json& animation, std::span<const NodeLink> links,
               const Character& character);

}  // namespace sinew::gltf

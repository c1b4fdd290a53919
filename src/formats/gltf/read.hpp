#pragma once

#include <span>

#include "formats/gltf/document.hpp"

/// The reader's steps, in the order in which they run.
namespace sinew::gltf {

/// Refuses a file that needs what is not read, and reports what else is left out.
void check_extensions(Document& document);

/// Whether the record keeps this extension of a material.
bool is_material_extension(std::string_view name);

/// A string, or the strings of an array.
std::string words_of(const Json& value);

/// Nothing if the file has no scene.
Json default_scene(const Document& document);

/// The copyright, and the extras of the scene and of the file.
void read_scene(Document& document, Character& character);

void read_materials(Document& document, Character& character);

/// What became of one of the file's nodes.
struct NodeLink {
    Index node = no_index;  ///< Into `Character::nodes`.
    Index mesh = no_index;  ///< Into `Character::meshes`, if it has an instance.
    bool in_scene = false;
    bool visible = true;   ///< By its own flag.
    bool is_shown = true;  ///< By those of its ancestors too.
};

/// Adds the nodes, parents first, and returns a link for each in the file's order.
std::vector<NodeLink> read_nodes(Document& document, Character& character);

/// `skin`, if there is one, has its joints already, and gets its weights here.
/// Adds an entry to the record.
Mesh read_mesh(Document& document, const Json& source, std::optional<Skin> skin);

/// Adds the meshes, their skins and their instances, and notes each node's mesh in its link.
void read_instances(Document& document, std::span<NodeLink> links, Character& character);

Clip read_clip(Document& document, const Json& animation, std::span<const NodeLink> links,
               const Character& character);

/// A node's keys, which are 0 or 1, hide the instances below it too.
std::vector<VisibilityTrack> inherit_visibility(const std::map<Index, Keys<double>>& keys_of_node,
                                                std::span<const NodeLink> links,
                                                const Character& character, Budget& budget);

void report_constraints(Document& document, std::span<const NodeLink> links,
                        const Character& character);

/// All of the steps. It fills `links`, for a format that is built on glTF.
Character read_document(Document& document, std::vector<NodeLink>& links);

}  // namespace sinew::gltf

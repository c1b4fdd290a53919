#pragma once

#include "formats/gltf/document.hpp"
#include "formats/vrm/references.hpp"

/// From the JSON of VRM 0.x to that of 1.0. `root` is a copy of the document's.
namespace sinew::vrm {

/// Adds the extensions of 1.0, but for `meta`. Their vectors are for the character once it faces
/// +Z; its nodes and meshes stay as they are.
void upgrade_extensions(gltf::Document& document, json& root);

/// Removes what early exporters wrote for a reference that is not set: -1.
void remove_unset_references(json& root);

/// Gives the materials what `materialProperties` say, with MToon 1.0.
void upgrade_materials(gltf::Document& document, json& root);

/// From Unity's offset and scale of a texture, whose origin is at the bottom.
inline json texture_placement(const Vec2& offset, const Vec2& scale) {
    return {{"offset", {offset.x, 1 - offset.y - scale.y}}, {"scale", {scale.x, scale.y}}};
}

/// The first four numbers of an array. Exporters leave some out.
inline glm::dvec4 leading_numbers(const Json& array, glm::dvec4 fallback) {
    for (int i = 0; i < 4; ++i) fallback[i] = array.item(i).number(fallback[i]);
    return fallback;
}

/// Whether a reference is set. VRM 0.x has -1 for none.
inline bool is_set(const Json& reference) {
    return reference.number(-1) >= 0;
}

}  // namespace sinew::vrm

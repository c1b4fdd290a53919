#pragma once

#include "edit/levels.hpp"
#include "formats/gltf/arrangement.hpp"
#include "formats/gltf/read.hpp"

/// Levels of detail, as `MSFT_lod`: the node of a full mesh lists nodes that may take its place.
/// Those are in no scene, so a program that lacks the extension shows the full mesh alone.
namespace sinew::gltf {

class Asset;

inline constexpr const char* lod_extension = "MSFT_lod";

/// For a file to which the levels were written as ordinary instances.
void link_levels(std::span<const PlacedLevel> levels, const Arrangement& arrangement, Asset& asset);

/// A level, by the file's nodes.
struct LevelNodes {
    Index full = no_index;
    Index lower = no_index;
    double error = 0;
};

/// Whether any level states its error, as Sinew's do. Other programs' are left out.
bool has_own_levels(const Json& root);

/// Finds those, and has their meshes read.
std::vector<LevelNodes> find_levels(Document& document, std::span<NodeLink> links);

/// Comes after all that goes by `links`, since it removes nodes.
void read_levels(std::span<const LevelNodes> levels, std::span<const NodeLink> links,
                 Character& character);

}  // namespace sinew::gltf

#pragma once

#include "edit/levels.hpp"
#include "formats/fbx/hierarchy.hpp"
#include "formats/fbx/write_scene.hpp"

/// Levels of detail: a model of the kind `LodGroup`, with a child for each level.
namespace sinew::fbx {

/// A user property of each lower level's model, in the file's units. Other programs' groups lack
/// it, and are read as ordinary nodes.
inline constexpr std::string_view lod_error_property = "SinewLodError";

/// Gives a group's model its attribute, with the distance at which each level takes over.
void write_lod_group(writing::Scene& scene, writing::Id model, const std::string& name,
                     std::span<const LevelOfDetail> levels, double metres_per_unit);

/// The levels among the character's instances. Its nodes must still be those of `hierarchy`.
/// Groups that have none are reported.
std::vector<PlacedLevel> find_levels(const Hierarchy& hierarchy, const Character& character,
                                     Report& report);

/// Makes levels of them, and puts each full mesh on its group's node.
void read_levels(std::span<const PlacedLevel> levels, Character& character);

}  // namespace sinew::fbx

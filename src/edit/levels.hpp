#pragma once

#include <span>

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

/// Keeping a character's levels of detail. Level 0 is the full mesh.
namespace sinew {

/// For each mesh, its lower levels in order.
std::vector<std::vector<LevelOfDetail>> levels_by_mesh(const Character& character);

/// For each mesh, whether it is a lower level.
std::vector<bool> lower_meshes(const Character& character);

/// The most lower levels that any mesh has.
std::size_t count_levels(const Character& character);

/// Such as `body_LOD1`, as engines expect.
std::string level_name(const std::string& name, std::size_t level);

/// Leaves only the full meshes.
void drop_levels(Character& character);

/// The same with a warning, before a change after which their errors would not hold.
void drop_outdated_levels(Character& character, Report& report);

/// The character with that level, or a mesh's last, in place of each mesh, and with no others.
Character at_level(Character character, std::size_t level);

/// A level as files hold it: on a node of its own.
struct PlacedLevel {
    Index full_instance = no_index;
    Index instance = no_index;
    double error = 0;
};

/// Gives each instance that has levels a node that holds nothing else and never moves, and each of
/// its levels a like node beside that, with copies of the tracks. Nothing is renumbered.
std::vector<PlacedLevel> place_levels(Character& character);

/// Makes levels of such instances, and removes them with their nodes and tracks. Throws `Error` if
/// the character is not valid, before or after.
void unplace_levels(Character& character, std::span<const PlacedLevel> placed);

}  // namespace sinew

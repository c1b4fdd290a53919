#pragma once

#include <span>

#include "sinew/model/character.hpp"

namespace sinew {

/// Moves the meshes of `more` to the end of the character's, with their instances, materials and
/// copyright. `nodes` has the character's node for each of its own. A material or an image that is
/// there already is shared. Its clips' morph and visibility tracks are renumbered to suit.
void append_meshes(Character& character, Character& more, std::span<const Index> nodes);

/// Adds a credit to the character's copyright, unless it is there.
void add_credit(Character& character, const std::string& credit);

}  // namespace sinew

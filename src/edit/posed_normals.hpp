#pragma once

#include "sinew/model/character.hpp"

namespace sinew {

/// Maya exports a skinned mesh with the points of its bind pose but the normals of the current
/// frame. Where normals fit the faces better with the stored pose taken out of them, this takes it
/// out, and returns for how many meshes.
std::size_t unpose_normals(Character& character);

}  // namespace sinew

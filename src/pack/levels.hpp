#pragma once

#include "base/budget.hpp"
#include "pack/meshes.hpp"
#include "sinew/model/character.hpp"

/// The section of levels of detail. Their meshes are not among the asset's own.
namespace sinew::pack {

/// The asset's meshes, which are the character's full ones, must be laid out already.
void pack_levels(Builder& builder, const Character& character, VertexOrder order,
                 runtime::Array<runtime::MeshLevels>& items);

/// Adds them after the character's other meshes.
void unpack_levels(const runtime::Asset& asset, Character& character, Budget& budget);

}  // namespace sinew::pack

#pragma once

#include <span>

#include "sinew/model/character.hpp"

namespace sinew {

/// Removes the other images, which no texture may name.
void keep_images(Character& character, const std::vector<bool>& is_kept);

/// Removes the other instances, and the meshes, materials, images and tracks that only they used.
/// Their nodes stay.
void keep_instances(Character& character, const std::vector<bool>& is_kept);

/// Removes the other instances and their visibility tracks, and nothing else.
void keep_only_instances(Character& character, const std::vector<bool>& is_kept);

/// Removes the other meshes, which have no instance, and the tracks and levels that name them.
void keep_meshes(Character& character, const std::vector<bool>& is_kept);

/// Keeps the instances whose mesh or node fits one of `kept`, or all if there is none, but not
/// those that fit one of `dropped`. Throws `Error` with `ErrorCode::usage` at a pattern that fits
/// none.
void choose_meshes(Character& character, std::span<const std::string> kept,
                   std::span<const std::string> dropped);

}  // namespace sinew

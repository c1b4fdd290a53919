#pragma once

#include "sinew/model/character.hpp"

namespace sinew::maya {

/// These tell whether a character has changed since it was read, and last only for the run.
std::size_t hash_weights(const Skin& skin);
std::size_t hash_method(const Skin& skin);
std::size_t hash_all_but_weights(const Character& character);
/// Apart from the rest, since normals are repaired after the reader has returned.
std::size_t hash_normals(const Mesh& mesh);

}  // namespace sinew::maya

#pragma once

#include <set>
#include <string>

#include "sinew/model/character.hpp"
#include "sinew/model/limits.hpp"
#include "sinew/model/report.hpp"

namespace sinew {

/// The materials with this name, or else those that fit it as a pattern. An empty one gives all,
/// with a new one for the faces that have none. Throws `Error` with `ErrorCode::usage`, listing the
/// materials, if there is none.
std::set<Index> materials_to_texture(Character& character, const std::string& pattern);

/// Makes `image` the texture in `role` of each of `materials`. The images that it replaces stay.
/// Throws `Error` if it cannot be decoded.
void assign_texture(Character& character, const std::set<Index>& materials, TextureRole role,
                    Image image, const Limits& limits, Report& report);

/// Gives MikkTSpace tangents to the meshes that have none, and that show a normal map of one of
/// `materials`. Each face's follow the UV set of its own normal map.
void add_tangents(Character& character, const std::set<Index>& materials, Report& report);

}  // namespace sinew

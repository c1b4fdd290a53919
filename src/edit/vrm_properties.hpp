#pragma once

#include <string_view>

#include "sinew/model/character.hpp"

/// The scene properties that hold what a VRM says of a character, as far as edits must keep them
/// true. `avatar` interprets them.
namespace sinew {

/// A VRM's `meta`, as its file has it. Those of further files have a number after this name.
inline constexpr std::string_view vrm_meta_name = "vrm_meta";
inline constexpr std::string_view vrm_settings_name = "vrm_settings";
/// A matrix, by columns, from the axes and unit of the settings to the character's.
inline constexpr std::string_view vrm_space_name = "vrm_space";

/// Null if the scene has none of that name.
const Property* scene_property(const Character& character, std::string_view name);
void set_scene_property(Character& character, std::string_view name, Property::Value value);

/// The identity, if there is no such property.
Mat3 vrm_space(const Character& character);
void set_vrm_space(Character& character, const Mat3& space);

/// The terms stay.
void remove_vrm_settings(Character& character);

std::vector<Property::Value> vrm_metas(const Character& character);
void add_vrm_meta(Character& character, Property::Value meta);

/// If either has a VRM's terms, the character gets those of both. One with none permits nothing.
void add_vrm_terms(Character& character, const Character& more);

}  // namespace sinew

#pragma once

#include "avatar/bones.hpp"
#include "formats/gltf/write.hpp"
#include "formats/vrm/references.hpp"

namespace sinew::vrm {

/// Adds the extensions of the settings to a finished asset, with its indices and in its space.
void write_settings(const Character& character, const avatar::Settings& settings,
                    const gltf::Arrangement& arrangement, gltf::Asset& asset, Report& report);

/// Sets the version and the human bones of a main extension, and declares it.
json& write_humanoid(const char* extension, std::span<const avatar::Bone> bones,
                     gltf::Asset& asset);

}  // namespace sinew::vrm

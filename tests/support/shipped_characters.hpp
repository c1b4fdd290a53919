#pragma once

#include <array>

namespace sinew::test {

/// The corpus files on which compressed sizes are measured.
inline constexpr std::array shipped_characters{
    "fbx/files/arnaud.fbx",
    "fbx/files/maya_kenney_character_7700_binary.fbx",
    "gltf/files/characters/KayKit_Knight.glb",
    "gltf/files/characters/Quaternius_Character.gltf",
    "rigs/files/mannequiny.glb",
    "rigs/files/Quaternius_Wolf.glb",
};

}  // namespace sinew::test

#pragma once

#include "avatar/settings.hpp"

namespace sinew::avatar {

/// One of VRM's human bones.
struct Bone {
    std::string role;
    Index node = no_index;
    Index parent = no_index;  ///< The node of the bone that VRM has above it.
};

/// Parents first: the humanoid's roles, and then the eyes and the jaw of the settings.
std::vector<Bone> find_bones(const Character& character, const Settings& settings);

/// `no_index` if none has the role.
Index node_of(std::span<const Bone> bones, std::string_view role);

/// Those of the 15 that VRM 1.0 requires.
std::vector<std::string> missing_bones(std::span<const Bone> bones);

/// States the roles that the settings have, and no others. It does nothing if a node is gone.
void state_roles(Character& character, const Settings& settings);

/// Whether its stored pose is the T-pose of a VRM. Plain glTF carries the settings as a property,
/// but not as roles, and another program may have posed it.
bool is_in_vrm_pose(const Character& character);

}  // namespace sinew::avatar

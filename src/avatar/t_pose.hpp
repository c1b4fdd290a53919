#pragma once

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

namespace sinew::avatar {

/// Rotates a character that was read from VRM 0.x to face +Z.
void face_forward(Character& character, Report& report);

/// Makes a humanoid stand as VRM 1.0 wants it: upright, facing +Z and in metres, with a T-pose as
/// its stored pose. Its binds and weights stay, and its clips play as before in that space. A
/// second call changes nothing. Throws `Error` if it lacks a bone that VRM requires.
void stand_in_t_pose(Character& character, Report& report);

}  // namespace sinew::avatar

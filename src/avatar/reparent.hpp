#pragma once

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

namespace sinew::avatar {

/// Moves each bone under the one that VRM has above it, with keys that leave it where it was.
void reparent_bones(Character& character, Report& report);

}  // namespace sinew::avatar

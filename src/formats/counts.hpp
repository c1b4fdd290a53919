#pragma once

#include "sinew/model/character.hpp"
#include "sinew/model/limits.hpp"

namespace sinew {

/// Throws `Error` if a valid character is past one of the limits on counts and lengths.
void require_within_limits(const Character& character, const Limits& limits);

}  // namespace sinew

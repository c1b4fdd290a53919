#pragma once

#include "formats/maya/write/original_scene.hpp"
#include "sinew/model/report.hpp"

namespace sinew::maya {

/// Whether nothing but its skins has changed since it was read.
bool differs_only_in_skins(const OriginalScene& original, const Character& character);

/// The original file with the weights that have changed, and with any influences that they need.
/// Nothing else of `character` may have changed. Throws `Error` for weights that have no place.
Bytes replace_weights(const OriginalScene& original, const Character& character, Report& report);

}  // namespace sinew::maya

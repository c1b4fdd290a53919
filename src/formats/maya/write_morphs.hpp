#pragma once

#include "formats/maya/write_script.hpp"
#include "sinew/model/mesh.hpp"
#include "sinew/model/report.hpp"

namespace sinew::maya::writing {

/// Writes a blendShape whose `.w[n]` is the weight of morph `n`, and returns its name.
std::string write_blend_shape(Script& script, std::span<const Morph> morphs, Report& report);

}  // namespace sinew::maya::writing

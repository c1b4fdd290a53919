#pragma once

#include "edit/curve.hpp"
#include "formats/maya/graph.hpp"

namespace sinew::maya {

bool is_anim_curve(const SceneNode& node);

/// Whether its input is time. Otherwise it is a driven key.
bool is_time_curve(const SceneNode& node);

/// In seconds, centimetres and radians.
Curve read_anim_curve(const Graph& graph, const SceneNode& node);

}  // namespace sinew::maya

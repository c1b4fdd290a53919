#pragma once

#include "edit/bake.hpp"
#include "formats/maya/graph.hpp"

namespace sinew::maya {

/// The playback range, widened to the keys that lie within the animation range. With no range in
/// the file, it is that of the keys.
Timeline read_timeline(const Graph& graph);

/// Where the time slider stood, in seconds: the moment of the stored pose.
double read_current_time(const Graph& graph);

/// The file does not say which way is up, but its default top camera looks down.
bool is_z_up(const Graph& graph);

}  // namespace sinew::maya

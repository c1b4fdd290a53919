#pragma once

#include <map>

#include "edit/bake.hpp"
#include "edit/inheritance.hpp"
#include "formats/maya/graph.hpp"

namespace sinew::maya {

/// When things are sampled.
struct Clock {
    Timeline timeline;
    double current = 0;
    bool is_used = false;  ///< Whether any curve over time moves something that is read.
};

/// Where a transform stands in the character. An instanced one has several places.
struct Placement {
    Index node = no_index;
    bool is_visible = true;
    Mat4 world{1.0};  ///< In the stored pose.
};

struct Hierarchy {
    std::multimap<const SceneNode*, Placement> placements;
    std::vector<Inheritance> inheritance;  ///< For each node of the character.
};

/// For each influence of a skin, its world matrix when it was bound, if the file has that.
using BindPoses = std::map<const SceneNode*, std::optional<Mat4>>;

/// Adds the transforms and joints to `character`, in centimetres, with their tracks in its first
/// clip. A joint whose pose the file leaves to a constraint stands in its bind pose.
Hierarchy read_hierarchy(const Graph& graph, const BindPoses& binds, Clock& clock,
                         Character& character);

}  // namespace sinew::maya

#pragma once

#include <vector>

#include "model/bounding_box.hpp"
#include "sinew/model/character.hpp"

/// Stand-ins for the surface, so that the error of a pose costs a step for each node and not for
/// each point. A skinned point is a weighted mean of where its joints would carry it, so its error
/// is at most the largest of theirs.
namespace sinew::pack {

/// All that one node carries.
struct Shell {
    BoundingBox
        points;  ///< In the node's space, however far the clips morph them. It may be empty.
    /// Above 1 where a point is no plain mean: with negative weights or dual quaternions.
    double gain = 1;
};

struct Shells {
    std::vector<Shell> of_node;
    bool has_surface = false;
    /// Points this many metres from each joint count too: a socket has no surface of its own.
    double joint_radius = 0;
    /// If not 0, it serves for a joint with no surface, whatever the joint's scale.
    double socket_radius = 0;
    /// For each mesh, for each morph, the most metres that a point moves for a weight of 1.
    std::vector<std::vector<double>> morph_reach;
};

/// `has_full_sockets` measures a joint with no surface 10 cm away, as `diff` does, even in a small
/// model. A model with no surface always is.
Shells make_shells(const Character& character, double metres_per_unit, bool has_full_sockets);

/// The diagonal of the stored pose's surface, in metres. It is 0 if there is none.
double surface_size(const Character& character);

}  // namespace sinew::pack

#pragma once

#include "pack/channel_motion.hpp"

/// How the tolerance is shared out along the hierarchy. A joint's rotation can undo the rotation
/// error above it, but not the error in its own position, so that is what must be rationed.
namespace sinew::pack {

/// A sphere in a moving node's space, and how far from its exact place that node may leave it.
struct Guard {
    Vec3 centre{0.0};
    double radius = 0;
    double share = 1;        ///< Of the tolerance.
    double least_room = 0;   ///< As `Constraint::least_room`, but a share too.
    double drift = 0;        ///< The metres that still channels add.
    Index joint = no_index;  ///< A moving node whose own translation moves the centre.
};

/// A node with a channel that moves. The still nodes below it count as part of it.
struct MovingNode {
    Index node = 0;
    Index parent = no_index;       ///< Among the moving nodes.
    Mat4 above{1.0};               ///< The still nodes between the two.
    Transform local;               ///< With its still channels.
    Index translation = no_index;  ///< These three are channels, if they move.
    Index rotation = no_index;
    Index scale = no_index;
    double scale_share = 0;  ///< Of the tolerance.
    Guard pivot;             ///< What its translation must leave for its rotation.
    std::vector<Guard> guards;
    bool has_moving_children = false;
};

/// Parents come first. Each step of `caution` leaves more of `tolerance` for the lower joints.
std::vector<MovingNode> plan_errors(const ErrorMetric& metric,
                                    std::span<const ChannelMotion> motions, double tolerance,
                                    int caution);

}  // namespace sinew::pack

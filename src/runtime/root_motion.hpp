#pragma once

#include <array>

#include "sinew/runtime/animation.hpp"

/// Root motion, for a clip of the asset's own or a bound one.
namespace sinew::runtime {

/// Doubles, since a frame's step is the small difference of two places that may be far away.
struct Vector {
    double x = 0, y = 0, z = 0;

    Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
    Vector operator-(const Vector& b) const { return {x - b.x, y - b.y, z - b.z}; }
    Vector operator*(double by) const { return {x * by, y * by, z * by}; }
};

/// A node's axes and origin.
struct Frame {
    std::array<Vector, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Vector origin;

    /// From a node's space to its parent's.
    void carry(const Transform& local);
};

/// In model space.
template <class LocalOf>
Frame frame_of(std::span<const std::uint32_t> parents, std::uint32_t node,
               const LocalOf& local_of) {
    Frame frame;
    for (; node != no_index; node = parents[node]) frame.carry(local_of(node));
    return frame;
}

/// Where a root is at each time of a clip.
struct RootCurve {
    const Asset& asset;  ///< The one that is posed.
    const Clip& clip;
    Root root;
    Frame (*frame_at)(const void* context, std::uint32_t node, float seconds);
    const void* context;
};

Motion motion_along(const RootCurve& curve, double from_seconds, double to_seconds);
bool remove_motion_along(const RootCurve& curve, float seconds, Pose pose);

}  // namespace sinew::runtime

#pragma once

#include "runtime/solving.hpp"
#include "sinew/runtime/springs.hpp"

/// The state of `Springs`. Vectors have the world's axes, but points are measured from the model's
/// origin, so that precision does not depend on where in the world the character is.
namespace sinew::runtime {
namespace solving {

/// An animated vector on the last frame and on this one.
struct FramePair {
    Float3 last{}, next{};

    void push(const Float3& value) {
        last = next;
        next = value;
    }
    [[nodiscard]] Float3 at(float share) const { return mix(last, next, share); }
};

/// How a bone differs from its animation.
struct SpringState {
    Float3 deflection{};  ///< From the animated axis to the simulated one.
    Float3 velocity{};    ///< Of the tip, in the world.
    float tension = 0;    ///< For each unit of length.
};

/// One bone's part in a step. The unknown is `shift`: how much farther than its animation the tip
/// moves. Left alone, the tip and all that it carries would obey `inertia * shift = momentum`.
struct SpringEquation {
    Matrix inertia{};
    Float3 momentum{};
    Float3 travel{};       ///< Of the animated tip during the step.
    Float3 direction{};    ///< Of the bone, before it moves.
    Float3 stretch{};      ///< The change along the bone that keeps its length.
    Float3 spring{};       ///< What the spring adds to `momentum`, and takes from the head's.
    Float3 freedoms[2]{};  ///< Across the bone, scaled and skewed to be independent unit masses.
    Float3 shift{};
    Float3 head_offset{};  ///< From where the head is animated.
    Float3 contact{};      ///< The way that a collider or a limit pushes the tip, or zero.
};

}  // namespace solving

struct Springs::Bone {
    std::uint32_t node = no_index;
    bool swings = false;              ///< If not, it is only carried.
    std::uint32_t driver = no_index;  ///< The nearest bone above that swings.
    std::uint32_t child = no_index;   ///< The node at its tip, if there is one.
    Float3 tip{};                     ///< In the node's space.
    SpringSettings settings;
    float mass = 1;      ///< The tips that it carries, with its own.
    float leverage = 1;  ///< The length of its chain over its own.

    solving::FramePair head, axis;  ///< `axis` is from the head to the tip.
    Float3 travel{};                ///< Of the animated tip through the world, over this frame.
    Float3 pending_travel{};        ///< Likewise from the last whole step to this frame's start.
    solving::SpringState state;     ///< At the last whole step.
    solving::SpringState result;    ///< Of the latest step, which may be a part of one.
    solving::SpringEquation equation;
};

struct Springs::Capsule {
    SpringCollider collider;  ///< With its offsets in its nodes' spaces.
    solving::FramePair start, end;
};

struct Springs::Step {
    Float3 gravity, wind;
    float scale;             ///< From the model's lengths to the world's.
    float seconds = 0;       ///< With 0, it only applies the constraints.
    float from = 0, to = 0;  ///< As shares of this frame.
};

}  // namespace sinew::runtime

#pragma once

#include "sinew/runtime/pose_buffer.hpp"

namespace sinew::runtime {

/// The difference between an old motion and a new one, which dies away. It starts with their
/// difference in pose and in velocity, so neither jumps (Bollo, "Inertialization", GDC 2018).
class Inertialisation {
public:
    /// A pose, and two that are one step apart and so give its velocity.
    struct Moving {
        ConstPose pose;
        ConstPose earlier;
        ConstPose later;
    };

    explicit Inertialisation(const Asset& asset);

    /// With a `step` of 0 the velocities are not known, and count as equal.
    void start(const Moving& old_motion, const Moving& new_motion, float step, float seconds);
    void cancel() { share_ = 1; }
    void advance(float seconds);
    /// Adds what is left of the difference to a pose of the new motion.
    void apply(Pose pose) const;

    /// How much of its time has passed. It is 1 when there is nothing to add.
    [[nodiscard]] float share() const { return share_; }
    [[nodiscard]] float seconds() const { return seconds_; }

private:
    struct Offset {
        Float3 value{};
        Float3 change{};  ///< Over the whole time, at the starting velocity.
    };

    /// For each target of a clip. A rotation is its axis times its angle.
    std::vector<Offset> offsets_;
    float seconds_ = 1;
    float share_ = 1;
};

}  // namespace sinew::runtime

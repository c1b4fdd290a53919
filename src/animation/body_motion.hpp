#pragma once

#include <optional>

#include "animation/figure.hpp"

namespace sinew {

/// A pose that belongs to no skeleton. See `Figure`.
struct BodyPose {
    struct Limb {
        Quat shoulder;
        TwoBones bones;  ///< Where the source's joints are, in lengths of its legs.
        Quat end;
        Quat toes;
        std::array<std::array<std::optional<Quat>, 3>, 5> fingers;
    };

    /// Between the hip joints, in lengths of the legs. Height 0 is that of a standing ankle.
    Vec3 hips{0};
    std::vector<Quat> spine;
    std::vector<Quat> neck;
    std::array<Limb, 2> arms;
    std::array<Limb, 2> legs;
};

/// A clip as such poses.
struct BodyMotion {
    std::vector<double> times;
    std::vector<BodyPose> poses;
    /// How far along its chain each of a pose's `spine` and `neck` is.
    std::vector<double> spine_shares;
    std::vector<double> neck_shares;
    double arm_length = 0;  ///< In lengths of the legs.
    /// For each foot and each pose, whether the ankle is all but still.
    std::array<std::vector<bool>, 2> is_planted;
    Vec3 origin{0};  ///< What was taken from every place in `poses`.
};

/// `times` ascend.
BodyMotion read_body_motion(const Figure& source, const Clip& clip, std::vector<double> times);

}  // namespace sinew

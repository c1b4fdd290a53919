#pragma once

#include "sinew/model/character.hpp"
#include "sinew/model/space.hpp"

namespace sinew::test {

/// How a clip that the runtime retargets compares with its source, by the exact evaluator.
struct RuntimeRetargeting {
    double limb_degrees = 0;  ///< The largest angle between a limb's bone and the source's.
    double stretch = 0;       ///< The largest change in such a bone's length, as a share of it.
    /// These are in lengths of the legs: the largest error in the hips' travel over the ground,
    double travel_error = 0;
    double root_motion_error = 0;  ///< and in the root motion that is reported for that travel.
    double lowest_ankle = 0;       ///< Above its height at rest.
    /// The largest difference in the rotation of a foot or the head from what `retarget` makes.
    double offline_degrees = 0;
    double pelvis_degrees = 0;  ///< The same for the line through the hip joints.
};

/// Both are written with their humanoid tables, in `space`.
RuntimeRetargeting retarget_at_run_time(Character character, Character library, Index clip,
                                        const SpaceRequest& space = {});

}  // namespace sinew::test

#pragma once

#include <optional>

#include "edit/engine_space.hpp"
#include "pack/builder.hpp"
#include "skeleton/humanoid.hpp"

/// The table by which the runtime retargets: what `retarget_clip` finds out about a skeleton and
/// its clips, reduced to one rotation for each joint.
namespace sinew::pack {

/// The fields are those of `runtime::HumanoidTable`.
struct HumanoidMeasures {
    struct Joint {
        std::string role;
        Index node = no_index;
        double along_trunk = -1;
        Quat from_figure;
    };

    Quat to_upright;
    double leg_length = 0;
    double ankle_height = 0;
    std::vector<Joint> joints;
    std::vector<Vec3> clip_origins;
};

/// None unless the character states its roles, and they make a whole humanoid. It and the result
/// are in `space`.
std::optional<HumanoidMeasures> measure_humanoid(const Character& character,
                                                 const EngineSpace& space);

void pack_humanoid(Builder& builder, const HumanoidMeasures& measures,
                   runtime::HumanoidTable& table);

}  // namespace sinew::pack

#pragma once

#include <numbers>
#include <optional>

#include "sinew/runtime/animation.hpp"

/// Inverse kinematics. Each solver takes a pose and its matrices from `local_to_model`, and changes
/// both, so another solver or skinning can follow at once. Points and directions are in model
/// space, and angles in radians. A solver returns false and writes nothing if a span is too short,
/// a node is not there or not below the one before it, or a point or direction is not finite.
/// A `weight` runs from 0, which leaves the pose alone, to 1.
namespace sinew::runtime {

/// Such as hip, knee and ankle. The middle is below the start, and other nodes may lie between. An
/// end that is not below the middle, such as a foot on a control, is moved as if it were.
struct Limb {
    std::uint32_t start = no_index;
    std::uint32_t middle = no_index;
    std::uint32_t end = no_index;
    /// The way that the middle joint moves as the limb bends, in model space in the stored pose.
    /// It matters only while the limb is nearly straight, and is guessed if left out.
    std::optional<Float3> bend_direction{};
};

struct TwoBoneOptions {
    /// A point for the middle joint to face. Without one, the limb keeps its animated bend.
    std::optional<Float3> pole{};
    float twist = 0;  ///< A further rotation of the limb about the line from its start to its end.
    /// The last share of the limb's length, such as 0.05, in which the end falls smoothly behind
    /// the target so that the limb does not snap straight.
    float softness = 0;
    bool keep_end_rotation = false;  ///< In model space. If not, the end rotates with its parent.
    /// Or a new one, as `rotation_of` gives it for the end's model matrix.
    std::optional<Float4> end_rotation{};
    float weight = 1;
};

/// Rotates the start and the middle of a limb so that its end is at `target`, or as near as it can.
bool solve_two_bone(const Asset& asset, const Limb& limb, const Float3& target, Pose pose,
                    std::span<Matrix> model, const TwoBoneOptions& options = {});

/// A joint that takes part of an aim. Only the ratios of weights matter.
struct AimJoint {
    std::uint32_t node = no_index;
    float weight = 1;
};

/// `forward` and `offset` are in model space in the stored pose, whatever the node's own axes are.
struct AimOptions {
    std::optional<Float3> forward{};  ///< What to aim. By default, the forward of `Asset::space`.
    Float3 offset{0, 0, 0};           ///< From the node to where the aim starts, such as the eyes.
    /// The node rolls about its aim, so that what is its top in the stored pose leans this way.
    /// Without it, the node takes the shortest rotation.
    std::optional<Float3> up{};
    float max_angle = std::numbers::pi_v<float>;  ///< From the node's animated rotation.
    float weight = 1;
};

/// Aims the last node of a chain, such as spine, neck and head, at `target`.
bool aim(const Asset& asset, std::span<const AimJoint> chain, const Float3& target, Pose pose,
         std::span<Matrix> model, const AimOptions& options = {});

/// The same for one node.
bool aim(const Asset& asset, std::uint32_t node, const Float3& target, Pose pose,
         std::span<Matrix> model, const AimOptions& options = {});

/// What a ray down through a foot has hit.
struct Ground {
    Float3 point{0, 0, 0};
    Float3 normal{0, 0, 0};  ///< Of any length. With none, the ground is level.
};

struct Foot {
    Limb leg;
    Ground ground{};
    float weight = 1;  ///< 0 where the ray hit nothing.
};

/// Lengths are in the model's units.
struct FeetOptions {
    float floor = 0;                  ///< The height of the level ground that the clip was made on.
    std::optional<float> max_drop{};  ///< Of the hips. By default, half the shortest leg.
    std::optional<float> max_rise{};  ///< Likewise.
    float max_tilt = std::numbers::pi_v<float> / 4;  ///< Of a foot.
    float weight = 1;
};

/// Moves each foot up or down until it is as far above its ground as it was above the floor, and
/// tilts it to the ground. `hips`, which is above every leg, follows the foot that goes lowest.
bool place_feet(const Asset& asset, std::uint32_t hips, std::span<const Foot> feet, Pose pose,
                std::span<Matrix> model, const FeetOptions& options = {});

/// Follows `measured` at any frame rate, closing half of the gap in each `half_life` seconds, so
/// that a foot and the hips do not jump at a step. Both may be in world space.
[[nodiscard]] Ground smooth_ground(const Ground& previous, const Ground& measured, float seconds,
                                   float half_life = 0.05F);

}  // namespace sinew::runtime

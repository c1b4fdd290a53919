#pragma once

#include <optional>
#include <vector>

#include "sinew/runtime/asset.hpp"

// Retargeting at run time. Each file's humanoid table relates its joints' axes to those of one
// upright figure, so a rotation passes from the source's joint to that figure and on to the
// character's joint.
namespace sinew::runtime {

/// Of either skeleton: the joints with a role, and all above them. Their poses are on the stack.
inline constexpr std::size_t most_retargeted_nodes = 192;

/// Some of an asset's nodes, with all their ancestors. Others refer to them by their place here.
struct PartialSkeleton {
    std::vector<std::uint32_t> nodes;  ///< Ascending.
    std::vector<std::uint32_t> parents;
    std::uint32_t upper_legs[2]{};
};

struct Retargeting {
    /// A joint of the character takes a rotation from between two of the source's.
    struct Joint {
        std::uint32_t from = no_index;  ///< If it has none, the joint keeps its stored transform.
        std::uint32_t to = no_index;
        float share = 0;
        Float4 from_offset{};  ///< From the joint's axes to those of `from`.
        Float4 to_offset{};
    };

    /// A hand or a foot that is not below its limb in the hierarchy, and must be carried.
    struct LooseEnd {
        std::uint32_t node = 0;
        std::uint32_t limb = 0;
        Float3 offset{};  ///< In the limb's space.
    };

    PartialSkeleton source;
    PartialSkeleton target;
    std::vector<Transform> stored;  ///< For each node of `target`, as `joints` is.
    std::vector<Joint> joints;
    std::vector<LooseEnd> loose_ends;
    std::uint32_t hips = 0;

    Float4 facing{};  ///< From the source's model space to the character's.
    float scale = 1;  ///< The ratio of their legs.
    Float3 lift{};    ///< From the character's floor to its standing ankles.
};

inline bool is_unmasked(std::span<const float> mask, std::uint32_t node) {
    return node >= mask.size() || mask[node] > 0;
}

/// None if a file has no table, or too many nodes.
std::optional<Retargeting> plan_retargeting(const Asset& library, const Asset& character,
                                            std::span<const float> node_mask);

/// The same for only as much of the body as places the hips.
std::optional<Retargeting> plan_pelvis_retargeting(const Asset& library, const Asset& character);

/// The library must have a table.
Float3 clip_origin(const Asset& library, const Clip& clip);

/// From a pose of `plan.source` to one of `plan.target`.
void retarget(const Retargeting& plan, std::span<const Transform> source, const Float3& origin,
              std::span<Transform> target);

}  // namespace sinew::runtime

#include "sinew/runtime/spring_groups.hpp"

#include "runtime/sections.hpp"

namespace sinew::runtime {

std::vector<SpringGroup> spring_groups(const Asset& asset) {
    std::vector<SpringGroup> groups;
    for (const StoredSprings& stored : find_section<StoredSprings>(asset)) {
        SpringGroup& group = groups.emplace_back();
        for (const StoredSprings::Bone& bone : stored.bones) {
            // The end only marks the tip, until the next bone's chain gives it settings.
            group.chains.push_back(
                {bone.root,
                 {bone.frequency, bone.damping_ratio, bone.drag, bone.gravity_scale, bone.radius},
                 bone.end,
                 bone.end == bone.root ? std::nullopt : std::optional(Float3{0, 0, 0})});
        }
        for (const auto& [node, radius, offset, end_offset] : stored.colliders)
            group.colliders.push_back({node, radius, offset, node, end_offset});
    }
    return groups;
}

}  // namespace sinew::runtime

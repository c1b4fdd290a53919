#include "runtime/spring_parts.hpp"

namespace sinew::runtime {
namespace solving {
namespace {

/// Beyond these a chain is as good as rigid, and floats would lose its mass beside its stiffness.
SpringSettings in_range(SpringSettings settings) {
    for (float* number : {&settings.frequency, &settings.damping_ratio, &settings.max_angle})
        *number = up_to(*number, 100);
    for (float* number : {&settings.drag, &settings.gravity_scale, &settings.radius})
        *number = up_to(*number, 1e6F);
    return settings;
}

/// The children that could be a node's tip: not those at its own origin, such as helpers.
struct TipChildren {
    std::uint32_t count = 0;
    std::uint32_t last = no_index;
    bool is_leaf = true;
};

TipChildren tip_children(const Asset& asset, std::uint32_t node) {
    TipChildren children;
    for (std::uint32_t other = node + 1; other < asset.parents.size(); ++other) {
        if (asset.parents[other] != node) continue;
        children.is_leaf = false;
        if (length(xyz(asset.stored_locals[other].translation)) < 1e-6F) continue;
        ++children.count;
        children.last = other;
    }
    return children;
}

std::uint32_t child_toward(const Asset& asset, std::uint32_t node, std::uint32_t descendant) {
    while (asset.parents[descendant] != node) descendant = asset.parents[descendant];
    return descendant;
}

Float3 offset_in_node(const Asset& asset, std::uint32_t node, const Float3& offset) {
    return transform_direction(stored_to_node(asset, node), offset);
}

}  // namespace
}  // namespace solving

Springs::Springs(const Asset& asset, std::span<const SpringChain> chains,
                 std::span<const SpringCollider> colliders)
    : asset_(&asset) {
    using namespace solving;
    const std::size_t count = asset.parents.size();
    std::vector<Bone> by_node(count);
    for (const SpringChain& chain : chains) valid_ = valid_ && add_chain(chain, by_node);

    std::vector<std::uint32_t> drivers(count, no_index);  // For each node's children.
    for (std::uint32_t node = 0; node < count; ++node) {
        Bone& bone = by_node[node];
        bone.node = node;
        if (asset.parents[node] != no_index) bone.driver = drivers[asset.parents[node]];
        drivers[node] = bone.swings ? static_cast<std::uint32_t>(bones_.size()) : bone.driver;
        if (drivers[node] != no_index) bones_.push_back(bone);
    }
    weigh_bones();

    for (SpringCollider collider : colliders) {
        if (collider.end_node == no_index) {
            collider.end_node = collider.node;
            collider.end_offset = collider.offset;
        }
        valid_ = valid_ && collider.node < count && collider.end_node < count &&
                 all_finite(collider.offset) && all_finite(collider.end_offset);
        if (!valid_) return;
        collider.radius = up_to(collider.radius, 1e9F);
        collider.offset = offset_in_node(asset, collider.node, collider.offset);
        collider.end_offset = offset_in_node(asset, collider.end_node, collider.end_offset);
        capsules_.push_back({collider, {}, {}});
    }
}

bool Springs::add_chain(const SpringChain& chain, std::span<Bone> by_node) {
    using namespace solving;
    const Asset& asset = *asset_;
    const bool has_end = chain.end != no_index;
    if (!is_at_or_below(asset, has_end ? chain.end : chain.root, chain.root) ||
        !all_finite(chain.tip))
        return false;
    for (std::uint32_t node = chain.root; node < by_node.size(); ++node) {
        if (!is_at_or_below(asset, node, chain.root)) continue;
        if (has_end && !is_at_or_below(asset, chain.end, node)) continue;
        Bone& bone = by_node[node] = {};
        bone.settings = in_range(chain.settings);
        const TipChildren children = tip_children(asset, node);
        if (has_end && node != chain.end) {
            bone.child = child_toward(asset, node, chain.end);
        } else if (chain.tip && (has_end || children.is_leaf)) {
            bone.tip = offset_in_node(asset, node, *chain.tip);
        } else if (children.count == 1) {
            bone.child = children.last;
        } else if (children.is_leaf) {
            const Transform& local = asset.stored_locals[node];
            bone.tip = transform_direction(inverse(matrix_of(local)), xyz(local.translation));
        }
        if (bone.child != no_index) bone.tip = xyz(asset.stored_locals[bone.child].translation);
        bone.swings = length(bone.tip) >= 1e-6F;
    }
    return true;
}

// A spring is as much stiffer as it has more to carry, so that adding joints to a chain changes
// neither how far it sags nor, by much, how fast it swings.
void Springs::weigh_bones() {
    std::vector<float> own(bones_.size());
    std::vector<float> above(bones_.size());
    std::vector<float> below(bones_.size());
    for (std::size_t at = 0; at < bones_.size(); ++at) {
        const Bone& bone = bones_[at];
        own[at] = length(transform_direction(
            solving::relative_matrix(*asset_, asset_->stored_locals.span(), bone.node), bone.tip));
        if (bone.driver != no_index) above[at] = above[bone.driver] + own[bone.driver];
    }
    for (std::size_t at = bones_.size(); at-- > 0;) {
        Bone& bone = bones_[at];
        if (!bone.swings) continue;
        bone.leverage = 1 + up_to((above[at] + below[at]) / own[at], 1e3F);
        if (bone.driver == no_index) continue;
        bones_[bone.driver].mass += bone.mass;
        below[bone.driver] = std::max(below[bone.driver], own[at] + below[at]);
    }
}

Springs::Springs(const Springs& other) = default;
Springs::Springs(Springs&& other) noexcept = default;
Springs& Springs::operator=(const Springs& other) = default;
Springs& Springs::operator=(Springs&& other) noexcept = default;
Springs::~Springs() = default;

}  // namespace sinew::runtime

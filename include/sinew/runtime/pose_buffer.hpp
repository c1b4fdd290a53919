#pragma once

#include <new>
#include <vector>

#include "sinew/runtime/animation.hpp"

namespace sinew::runtime {

/// Starts each array on a cache line, where blending is quickest.
template <class Item>
struct CacheLineAllocator {
    using value_type = Item;  // NOLINT(*-naming)

    CacheLineAllocator() = default;
    template <class Other>
    explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}

    Item* allocate(std::size_t count) {
        return static_cast<Item*>(::operator new(count * sizeof(Item), std::align_val_t{64}));
    }
    void deallocate(Item* items, std::size_t /*count*/) {
        ::operator delete(items, std::align_val_t{64});
    }
    bool operator==(const CacheLineAllocator&) const = default;
};

/// A pose that owns its memory. Pass it wherever a `Pose` or a `ConstPose` is asked for.
struct PoseBuffer {
    /// Starts as the stored pose.
    explicit PoseBuffer(const Asset& asset)
        : locals(asset.stored_locals.begin(), asset.stored_locals.end()),
          morph_weights(asset.stored_morph_weights.begin(), asset.stored_morph_weights.end()) {}

    operator Pose() { return {locals, morph_weights}; }
    operator ConstPose() const { return {locals, morph_weights}; }

    std::vector<Transform, CacheLineAllocator<Transform>> locals;
    std::vector<float> morph_weights;
};

}  // namespace sinew::runtime

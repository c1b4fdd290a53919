// Compiled once for each SIMD target, so the guard toggles as Highway asks.
#if defined(SINEW_RUNTIME_LAYERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_RUNTIME_LAYERS_INL
#undef SINEW_RUNTIME_LAYERS_INL
#else
#define SINEW_RUNTIME_LAYERS_INL
#endif

#include <algorithm>

#include "runtime/layers.hpp"
#include "runtime/vectors-inl.hpp"

/// Layers with a node in each lane.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {

/// Calls `action` with a function that gives the node in each lane. Spare lanes repeat the last
/// node: stepping back instead would change some nodes twice where a pose is changed in place.
template <class Action>
HWY_INLINE void for_each_vector(std::size_t count, const Action& action) {
    std::size_t first = 0;
    for (; first + lane_count <= count; first += lane_count)
        action([first](std::size_t lane) { return first + lane; });
    if (first < count) action([=](std::size_t lane) { return std::min(first + lane, count - 1); });
}

template <Float4 Transform::*Part, class Index>
HWY_INLINE Lanes4 load_part(const Transform* locals, const Index& node_of) {
    return load_records([&](std::size_t lane) { return &(locals[node_of(lane)].*Part); });
}

template <Float4 Transform::*Part, class Index>
HWY_INLINE void store_part(const Lanes4& values, const Index& node_of, Transform* locals) {
    store_records(values, [&](std::size_t lane) { return &(locals[node_of(lane)].*Part); });
}

template <class Index>
HWY_INLINE FloatLanes weights_of(const Layer& layer, const Index& node_of) {
    const FloatLanes weight = all(at_least_zero(layer.weight));
    if (layer.node_mask.empty()) return weight;
    HWY_ALIGN float entries[lane_count];
    const float* mask = &layer.node_mask[node_of(0)];
    if (node_of(lane_count - 1) != node_of(0) + lane_count - 1) {
        for (std::size_t lane = 0; lane < lane_count; ++lane)
            entries[lane] = layer.node_mask[node_of(lane)];
        mask = entries;
    }
    const FloatLanes factor = hn::LoadU(Floats(), mask);
    return hn::IfThenElseZero(factor > all(0.0F), factor * weight);
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

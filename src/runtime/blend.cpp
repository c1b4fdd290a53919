#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "runtime/layers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/blend.cpp"
#include <hwy/foreach_target.h>

#include "runtime/even_blend-inl.hpp"
#include "runtime/layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Float4 add_part(const Float4& v, float share, const Float4& sum) {
    return {sum.x + v.x * share, sum.y + v.y * share, sum.z + v.z * share, sum.w + v.w * share};
}

HWY_INLINE Transform blend_node(const Transform& stored, std::span<const Layer> layers,
                                std::size_t node) {
    float total = 0;
    for (const Layer& layer : layers) total += masked(layer.weight, layer.node_mask, node);
    if (total < least_total) return stored;
    const auto dot4 = [](const Float4& a, const Float4& b) {
        return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
    };
    Transform sum{{}, {}, {}};
    for (const Layer& layer : layers) {
        const float share = masked(layer.weight, layer.node_mask, node) / total;
        if (share == 0) continue;
        const auto& [translation, rotation, scale] = layer.pose.locals[node];
        sum = {add_part(translation, share, sum.translation),
               add_part(rotation, dot4(sum.rotation, rotation) < 0 ? -share : share, sum.rotation),
               add_part(scale, share, sum.scale)};
    }
    sum.rotation = add_part(sum.rotation, 1 / std::sqrt(dot4(sum.rotation, sum.rotation)), {});
    return sum;
}

#else

/// With a node in each lane, which `node_of` gives.
template <class Index>
HWY_INLINE void blend_lanes(const Transform* stored, std::span<const Layer> layers,
                            const Index& node_of, Transform* result) {
    const Floats d;
    const FloatLanes zero = hn::Zero(d);
    Lanes3 translation{zero, zero, zero};
    Lanes3 scale = translation;
    Lanes4 rotation{zero, zero, zero, zero};
    const auto add_pose = [&](const Transform* locals, FloatLanes share) HWY_ATTR {
        if (hn::AllTrue(d, share == zero)) return;
        translation = add_scaled(xyz(load_part<&Transform::translation>(locals, node_of)), share,
                                 translation);
        scale = add_scaled(xyz(load_part<&Transform::scale>(locals, node_of)), share, scale);
        rotation = add_rotation(load_part<&Transform::rotation>(locals, node_of), share, rotation);
    };

    FloatLanes total = zero;
    for (const Layer& layer : layers) total = total + weights_of(layer, node_of);
    const auto is_empty = total < all(least_total);
    const FloatLanes per_weight =
        hn::IfThenZeroElse(is_empty, all(1.0F) / hn::Max(total, all(least_total)));
    for (const Layer& layer : layers)
        add_pose(layer.pose.locals.data(), weights_of(layer, node_of) * per_weight);
    add_pose(stored, hn::IfThenElseZero(is_empty, all(1.0F)));

    store_part<&Transform::translation>({translation.x, translation.y, translation.z, zero},
                                        node_of, result);
    store_part<&Transform::rotation>(
        scaled4(rotation, all(1.0F) / hn::Sqrt(dot(rotation, rotation))), node_of, result);
    store_part<&Transform::scale>({scale.x, scale.y, scale.z, zero}, node_of, result);
}

HWY_NOINLINE HWY_FLATTEN void blend_by_node(std::span<const Transform> stored,
                                            std::span<const Layer> layers, Transform* result) {
    for_each_vector(stored.size(), [&](const auto& node_of) HWY_ATTR {
        blend_lanes(stored.data(), layers, node_of, result);
    });
}

template <std::size_t Count>
HWY_NOINLINE HWY_FLATTEN void blend_run(const EvenLayer* layers, float total, std::size_t first,
                                        std::size_t end, Transform* result) {
    EvenBlend<Count>(layers, total).blend(first, end, result);
}

/// Through the stack, since a kernel reads some nodes again after it has written them.
HWY_NOINLINE void blend_in_place(decltype(&blend_run<1>) kernel, const EvenLayer* layers,
                                 float total, std::span<Transform> result) {
    constexpr std::size_t room = 128;
    HWY_ALIGN std::byte bytes[room * sizeof(Transform)];
    for (std::size_t first = 0; first < result.size();) {
        const std::size_t left = result.size() - first;
        const std::size_t size = left <= room ? left : room - lane_count;
        kernel(layers, total, first, first + size, reinterpret_cast<Transform*>(bytes));
        std::memcpy(&result[first], bytes, size * sizeof(Transform));
        first += size;
    }
}

/// Does nothing, and returns false, unless a few layers count and none of them has a mask.
HWY_INLINE bool blend_evenly(std::span<const Layer> layers, std::span<Transform> result) {
    static constexpr std::array kernels{blend_run<1>, blend_run<2>, blend_run<3>, blend_run<4>};
    EvenLayer even[kernels.size()];
    std::size_t count = 0;
    float total = 0;
    bool is_in_place = false;
    for (const Layer& layer : layers) {
        if (!(layer.weight > 0)) continue;
        if (!layer.node_mask.empty() || count == kernels.size()) return false;
        even[count++] = {layer.pose.locals.data(), layer.weight};
        total += layer.weight;
        is_in_place |= layer.pose.locals.data() == result.data();
    }
    if (total < least_total || result.size() < lane_count) return false;
    if (is_in_place) {
        blend_in_place(kernels[count - 1], even, total, result);
    } else {
        kernels[count - 1](even, total, 0, result.size(), result.data());
    }
    return true;
}

#endif

}  // namespace

void blend_nodes(std::span<const Transform> stored, std::span<const Layer> layers,
                 Transform* result) {
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t node = 0; node < stored.size(); ++node)
        result[node] = blend_node(stored[node], layers, node);
#else
    if (!blend_evenly(layers, {result, stored.size()})) blend_by_node(stored, layers, result);
#endif
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {

HWY_EXPORT(blend_nodes);

bool mask_subtree(const Asset& asset, std::uint32_t node, float value, std::span<float> node_mask) {
    if (node >= asset.parents.size() || node_mask.size() < asset.parents.size()) return false;
    for (std::uint32_t other = node; other < asset.parents.size(); ++other) {
        std::uint32_t above = other;
        while (above > node && above != no_index) above = asset.parents[above];
        if (above == node) node_mask[other] = value;
    }
    return true;
}

bool blend(const Asset& asset, std::span<const Layer> layers, Pose result) {
    if (!covers(asset, result) ||
        !std::ranges::all_of(layers, [&](const Layer& layer) { return covers(asset, layer); }))
        return false;
    HWY_DYNAMIC_DISPATCH(blend_nodes)(asset.stored_locals.span(), layers, result.locals.data());
    for (std::size_t morph = 0; morph < asset.stored_morph_weights.size(); ++morph) {
        float sum = 0;
        float total = 0;
        for (const Layer& layer : layers) {
            const float weight = masked(layer.weight, layer.morph_mask, morph);
            if (weight > 0) sum += weight * layer.pose.morph_weights[morph];
            total += weight;
        }
        result.morph_weights[morph] =
            total < least_total ? asset.stored_morph_weights[morph] : sum / total;
    }
    return true;
}

}  // namespace sinew::runtime
#endif

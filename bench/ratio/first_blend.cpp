#include <algorithm>

#include "ratio/first_release.hpp"
#include "runtime/layers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ratio/first_blend.cpp"
#include <hwy/foreach_target.h>

#include "runtime/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

HWY_INLINE FloatLanes dot(const Lanes4& a, const Lanes4& b) {
    return hn::MulAdd(a.x, b.x, a.y * b.y) + hn::MulAdd(a.z, b.z, a.w * b.w);
}

HWY_INLINE Lanes4 scaled(const Lanes4& a, FloatLanes by) {
    return {a.x * by, a.y * by, a.z * by, a.w * by};
}

HWY_INLINE void add_scaled(Lanes4& sum, const Lanes4& a, FloatLanes by) {
    sum = {hn::MulAdd(a.x, by, sum.x), hn::MulAdd(a.y, by, sum.y), hn::MulAdd(a.z, by, sum.z),
           hn::MulAdd(a.w, by, sum.w)};
}

/// `node_of` gives the node in each lane.
template <class Index>
HWY_INLINE FloatLanes weights_of(const Layer& layer, const Index& node_of) {
    if (layer.node_mask.empty()) return hn::Set(Floats(), at_least_zero(layer.weight));
    HWY_ALIGN float weights[lane_count];
    for (std::size_t lane = 0; lane < lane_count; ++lane)
        weights[lane] = masked(layer.weight, layer.node_mask, node_of(lane));
    return hn::Load(Floats(), weights);
}

template <class Index>
HWY_INLINE void blend_lanes(const Transform* stored, std::span<const Layer> layers,
                            const Index& node_of, Transform* result) {
    const Floats d;
    const FloatLanes zero = hn::Zero(d);
    const FloatLanes one = hn::Set(d, 1);
    Lanes4 translation{zero, zero, zero, zero};
    Lanes4 rotation = translation;
    Lanes4 scale = translation;
    const auto add_pose = [&](const Transform* locals, FloatLanes share) HWY_ATTR {
        const auto part = [&](Float4 Transform::*member) HWY_ATTR {
            return load_records([&](std::size_t lane) { return &(locals[node_of(lane)].*member); });
        };
        add_scaled(translation, part(&Transform::translation), share);
        add_scaled(scale, part(&Transform::scale), share);
        // q and -q are one rotation. Take the one on the side of the sum so far.
        const Lanes4 turn = part(&Transform::rotation);
        add_scaled(rotation, turn,
                   hn::IfThenElse(dot(rotation, turn) < zero, hn::Neg(share), share));
    };

    FloatLanes total = zero;
    for (const Layer& layer : layers) total = total + weights_of(layer, node_of);
    const auto is_empty = total < hn::Set(d, least_total);
    const FloatLanes per_weight =
        hn::IfThenZeroElse(is_empty, one / hn::Max(total, hn::Set(d, least_total)));
    for (const Layer& layer : layers) {
        const FloatLanes share = weights_of(layer, node_of) * per_weight;
        if (!hn::AllTrue(d, share == zero)) add_pose(layer.pose.locals.data(), share);
    }
    if (!hn::AllFalse(d, is_empty)) add_pose(stored, hn::IfThenElseZero(is_empty, one));

    store_records(translation,
                  [&](std::size_t lane) { return &result[node_of(lane)].translation; });
    store_records(scaled(rotation, one / hn::Sqrt(dot(rotation, rotation))),
                  [&](std::size_t lane) { return &result[node_of(lane)].rotation; });
    store_records(scale, [&](std::size_t lane) { return &result[node_of(lane)].scale; });
}

}  // namespace

void blend_transposed(std::span<const Transform> stored, std::span<const Layer> layers,
                      Transform* result) {
    std::size_t first = 0;
    for (; first + lane_count <= stored.size(); first += lane_count)
        blend_lanes(
            stored.data(), layers, [first](std::size_t lane) { return first + lane; }, result);
    if (first == stored.size()) return;
    // Spare lanes repeat the last node. Stepping back instead would blend some nodes twice when
    // the result is also a layer.
    const auto node_of = [&](std::size_t lane) {
        return std::min(first + lane, stored.size() - 1);
    };
    blend_lanes(stored.data(), layers, node_of, result);
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {
namespace {

HWY_EXPORT(blend_transposed);

void check_and_blend(const Asset& asset, std::span<const Layer> layers, const Pose& result) {
    if (covers(asset, result) &&
        std::ranges::all_of(layers, [&](const Layer& layer) { return covers(asset, layer); }))
        HWY_DYNAMIC_DISPATCH(blend_transposed)
    (asset.stored_locals.span(), layers, result.locals.data());
}

}  // namespace
}  // namespace sinew::runtime

void sinew::bench::first_blend(const runtime::Asset& asset, std::span<const runtime::Layer> layers,
                               const runtime::Pose& result) {
    runtime::check_and_blend(asset, layers, result);
}
#endif

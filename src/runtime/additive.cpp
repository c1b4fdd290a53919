#include <limits>

#include "runtime/layers.hpp"
#include "sinew/runtime/math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/additive.cpp"
#include <hwy/foreach_target.h>

#include "runtime/layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

/// No factor leads away from a scale of 0, so that counts as no change.
HWY_INLINE float factor(float scale, float reference) {
    return reference != 0 ? scale / reference : 1;
}

HWY_INLINE Transform difference_of(const Transform& pose, const Transform& reference) {
    const Float4& from = reference.translation;
    const Float4& to = pose.translation;
    return {{to.x - from.x, to.y - from.y, to.z - from.z, 0},
            product(conjugate(reference.rotation), pose.rotation),
            {factor(pose.scale.x, reference.scale.x), factor(pose.scale.y, reference.scale.y),
             factor(pose.scale.z, reference.scale.z), 0}};
}

HWY_INLINE Transform with_added(const Transform& base, const Transform& difference, float weight) {
    const auto from_one = [weight](float value) { return 1 + (value - 1) * weight; };
    const auto& [move, turn, stretch] = difference;
    const float along_shorter_arc = std::copysign(weight, turn.w);
    const Float4 part_turn{turn.x * along_shorter_arc, turn.y * along_shorter_arc,
                           turn.z * along_shorter_arc, from_one(std::abs(turn.w))};
    return {{base.translation.x + move.x * weight, base.translation.y + move.y * weight,
             base.translation.z + move.z * weight, 0},
            normalized(product(base.rotation, part_turn)),
            {base.scale.x * from_one(stretch.x), base.scale.y * from_one(stretch.y),
             base.scale.z * from_one(stretch.z), 0}};
}

void subtract_nodes(const Transform* pose, const Transform* reference,
                    std::span<Transform> difference) {
    for (std::size_t node = 0; node < difference.size(); ++node)
        difference[node] = difference_of(pose[node], reference[node]);
}

void add_nodes(const Layer layer, std::span<Transform> pose) {
    for (std::size_t node = 0; node < pose.size(); ++node) {
        const float weight = masked(layer.weight, layer.node_mask, node);
        if (weight > 0) pose[node] = with_added(pose[node], layer.pose.locals[node], weight);
    }
}

#else

/// The rotation that does `b` and then `a`.
HWY_INLINE Lanes4 product(const Lanes4& a, const Lanes4& b) {
    const auto [x, y, z] = add_scaled(xyz(b), a.w, add_scaled(xyz(a), b.w, cross(xyz(a), xyz(b))));
    return {x, y, z, hn::MulSub(a.w, b.w, dot(xyz(a), xyz(b)))};
}

/// The identity where `q` has no length or is not finite.
HWY_INLINE Lanes4 normalized(const Lanes4& q) {
    using Limits = std::numeric_limits<float>;
    const FloatLanes square = dot(q, q);
    const auto is_normal = hn::And(square >= all(Limits::min()), square <= all(Limits::max()));
    const Lanes4 unit = scaled4(q, all(1.0F) / hn::Sqrt(square));
    const auto [x, y, z] = choose(is_normal, xyz(unit), all(Float4{}));
    return {x, y, z, hn::IfThenElse(is_normal, unit.w, all(1.0F))};
}

// Translations and scales need no transposing, so they go one at a time.
using PartTag = hn::Full128<float>;

HWY_INLINE hn::Vec<PartTag> load_one(const Float4& part) {
    return hn::LoadU(PartTag(), &part.x);
}

HWY_INLINE void store_one(hn::Vec<PartTag> value, Float4& part) {
    hn::StoreU(hn::IfThenElseZero(hn::FirstN(PartTag(), 3), value), PartTag(), &part.x);
}

HWY_FLATTEN void subtract_nodes(const Transform* pose, const Transform* reference,
                                std::span<Transform> difference) {
    for_each_vector(difference.size(), [&](const auto& node_of) HWY_ATTR {
        const auto [x, y, z, w] = load_part<&Transform::rotation>(reference, node_of);
        store_part<&Transform::rotation>(product({hn::Neg(x), hn::Neg(y), hn::Neg(z), w},
                                                 load_part<&Transform::rotation>(pose, node_of)),
                                         node_of, difference.data());
    });
    const auto one = hn::Set(PartTag(), 1);
    for (std::size_t node = 0; node < difference.size(); ++node) {
        store_one(load_one(pose[node].translation) - load_one(reference[node].translation),
                  difference[node].translation);
        // No factor leads away from a scale of 0, so that counts as no change.
        const auto from = load_one(reference[node].scale);
        const auto is_flat = from == hn::Zero(PartTag());
        store_one(hn::IfThenElse(is_flat, one, load_one(pose[node].scale)) /
                      hn::IfThenElse(is_flat, one, from),
                  difference[node].scale);
    }
}

HWY_FLATTEN void add_nodes(const Layer layer, std::span<Transform> pose) {
    const Transform* difference = layer.pose.locals.data();
    for_each_vector(pose.size(), [&](const auto& node_of) HWY_ATTR {
        const FloatLanes weights = weights_of(layer, node_of);
        const auto counts = weights > all(0.0F);
        if (hn::AllFalse(Floats(), counts)) return;
        const Lanes4 whole = load_part<&Transform::rotation>(difference, node_of);
        const auto [x, y, z] = scaled(xyz(whole), hn::CopySign(weights, whole.w));
        const FloatLanes w = hn::MulAdd(hn::Abs(whole.w) - all(1.0F), weights, all(1.0F));
        const Lanes4 base = load_part<&Transform::rotation>(pose.data(), node_of);
        const Lanes4 sum = normalized(product(base, {x, y, z, w}));
        const Lanes3 axis = choose(counts, xyz(sum), xyz(base));
        store_part<&Transform::rotation>(
            {axis.x, axis.y, axis.z, hn::IfThenElse(counts, sum.w, base.w)}, node_of, pose.data());
    });
    const auto one = hn::Set(PartTag(), 1);
    for (std::size_t node = 0; node < pose.size(); ++node) {
        const float weight = masked(layer.weight, layer.node_mask, node);
        if (!(weight > 0)) continue;
        const auto share = hn::Set(PartTag(), weight);
        store_one(hn::MulAdd(load_one(difference[node].translation), share,
                             load_one(pose[node].translation)),
                  pose[node].translation);
        const auto factor = hn::MulAdd(load_one(difference[node].scale) - one, share, one);
        store_one(load_one(pose[node].scale) * factor, pose[node].scale);
    }
}

#endif

}  // namespace
}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {

HWY_EXPORT(subtract_nodes);
HWY_EXPORT(add_nodes);

bool subtract(const Asset& asset, ConstPose pose, ConstPose reference, Pose difference) {
    if (!covers(asset, pose) || !covers(asset, reference) || !covers(asset, difference))
        return false;
    HWY_DYNAMIC_DISPATCH(subtract_nodes)
    (pose.locals.data(), reference.locals.data(), difference.locals.first(asset.parents.size()));
    for (std::size_t morph = 0; morph < asset.stored_morph_weights.size(); ++morph) {
        difference.morph_weights[morph] =
            pose.morph_weights[morph] - reference.morph_weights[morph];
    }
    return true;
}

bool add(const Asset& asset, const Layer& difference, Pose pose) {
    if (!covers(asset, difference) || !covers(asset, pose)) return false;
    HWY_DYNAMIC_DISPATCH(add_nodes)(difference, pose.locals.first(asset.parents.size()));
    for (std::size_t morph = 0; morph < asset.stored_morph_weights.size(); ++morph) {
        pose.morph_weights[morph] += masked(difference.weight, difference.morph_mask, morph) *
                                     difference.pose.morph_weights[morph];
    }
    return true;
}

}  // namespace sinew::runtime
#endif

#include <algorithm>

#include "runtime/joint_math.hpp"
#include "sinew/runtime/animation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/local_to_model.cpp"
#include <hwy/foreach_target.h>

#include "runtime/chain-inl.hpp"

// Nodes become matrices a whole vector at a time. Each must then wait for its parent, so the
// products go one by one.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

template <class Run>
HWY_INLINE AxisLanes axes_of(const Transform* locals) {
    const auto [x, y, z, w] = Run::template load_parts<&Transform::rotation>(locals);
    const Lanes4 scale = Run::template load_parts<&Transform::scale>(locals);
    const Lanes3 twice{x + x, y + y, z + z};
    const Lanes3 spin = scaled(twice, w);
    const FloatLanes but_x = hn::NegMulAdd(twice.x, x, all(1.0F));
    const FloatLanes but_y = hn::NegMulAdd(twice.y, y, all(1.0F));
    return {scaled({hn::NegMulAdd(twice.z, z, but_y), hn::MulAdd(twice.x, y, spin.z),
                    hn::MulSub(twice.x, z, spin.y)},
                   scale.x),
            scaled({hn::MulSub(twice.x, y, spin.z), hn::NegMulAdd(twice.z, z, but_x),
                    hn::MulAdd(twice.y, z, spin.x)},
                   scale.y),
            scaled({hn::MulAdd(twice.x, z, spin.y), hn::MulSub(twice.y, z, spin.x),
                    hn::NegMulAdd(twice.y, y, but_x)},
                   scale.z)};
}

template <class Run>
HWY_INLINE void find_matrices(const Transform* locals, std::size_t count, Run& run) {
    if (count < lane_count) {
        Transform padded[lane_count];
        std::copy_n(locals, count, padded);
        return run.put(0, axes_of<Run>(padded), padded);
    }
    // A last vector that would not be full steps back over nodes that are done already.
    for (std::size_t next = 0; next < count; next += lane_count) {
        const std::size_t at = std::min(next, count - lane_count);
        run.put(at, axes_of<Run>(locals + at), locals + at);
    }
}

template <class Chain>
void compose_with(std::span<const std::uint32_t> parents, const Transform* locals, Matrix* model) {
    typename Chain::Run run;
    Chain chain(identity_matrix);
    for (std::size_t first = 0; first < parents.size(); first += longest_run) {
        const std::size_t count = std::min(longest_run, parents.size() - first);
        const Transform* own = locals + first;
        find_matrices(own, count, run);
        for (std::size_t at = 0; at < count; ++at) {
            const std::uint32_t parent = parents[first + at];
            if (parent + 1 != first + at)
                chain.start_at(parent == no_index ? identity_matrix : model[parent]);
            chain.extend(run, at, own[at].translation, model[first + at]);
        }
    }
}

}  // namespace

void compose(std::span<const std::uint32_t> parents, const Transform* locals, Matrix* model) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
    if (!halves_wide_vectors()) return compose_with<MatrixChain>(parents, locals, model);
#endif
    compose_with<ColumnChain>(parents, locals, model);
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {

HWY_EXPORT(compose);

bool local_to_model(const Asset& asset, std::span<const Transform> locals,
                    std::span<Matrix> model) {
    if (locals.size() < asset.parents.size() || model.size() < asset.parents.size()) return false;
    HWY_DYNAMIC_DISPATCH(compose)(asset.parents.span(), locals.data(), model.data());
    return true;
}

}  // namespace sinew::runtime
#endif

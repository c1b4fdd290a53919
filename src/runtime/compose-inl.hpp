// Compiled once for each SIMD target, so the guard toggles as Highway asks.
#if defined(SINEW_RUNTIME_COMPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_RUNTIME_COMPOSE_INL
#undef SINEW_RUNTIME_COMPOSE_INL
#else
#define SINEW_RUNTIME_COMPOSE_INL
#endif

#include <algorithm>

#include "runtime/chain-inl.hpp"

/// Nodes become matrices a whole vector at a time. Each must then wait for its parent, so the
/// products go one by one.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {

/// `twice` is the rotation's `xyz`, times 2 over its squared length.
HWY_INLINE AxisLanes axes_of(const Lanes4& rotation, const Lanes3& twice, const Lanes4& scale) {
    const auto [x, y, z, w] = rotation;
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

/// For a rotation of any length.
HWY_INLINE AxisLanes axes_of_sum(const Lanes4& rotation, const Lanes4& scale) {
    return axes_of(rotation, scaled(xyz(rotation), all(2.0F) / dot(rotation, rotation)), scale);
}

/// `nodes.prepare(run, first, at, count)` puts a vector of nodes in a run, from `at` on. The run
/// has `count` nodes, and starts with node `first`.
template <class Chain, class Nodes>
HWY_INLINE void compose(std::span<const std::uint32_t> parents, const Nodes nodes, Matrix* model) {
    constexpr std::size_t step =
        lane_count == 1 ? longest_run : std::max<std::size_t>(lane_count, 8);
    typename Chain::Run run;
    Chain chain(identity_matrix);
    for (std::size_t first = 0; first < parents.size(); first += longest_run) {
        const std::size_t count = std::min(longest_run, parents.size() - first);
        const auto extend = [&](std::size_t at) HWY_ATTR {
            const std::uint32_t parent = parents[first + at];
            if (parent + 1 != first + at)
                chain.start_at(parent == no_index ? identity_matrix : model[parent]);
            chain.extend(run, at, nodes.translation(first + at), model[first + at]);
        };
        // Preparing the next nodes gives the processor other work while the products wait.
        std::size_t done = 0;
        for (std::size_t ready = 0; ready < count; ready += step) {
            for (std::size_t at = ready; at < ready + step && at < count; at += lane_count)
                nodes.prepare(run, first, at, count);
            if (ready == 0) continue;
            HWY_UNROLL(8)
            for (std::size_t at = 0; at < step; ++at) extend(done + at);
            done += step;
        }
        for (; done < count; ++done) extend(done);
    }
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

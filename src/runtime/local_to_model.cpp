#include <algorithm>

#include "sinew/runtime/animation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/local_to_model.cpp"
#include <hwy/foreach_target.h>

#include "runtime/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

/// One transform in each lane. The caller gives `lane_count` of both.
HWY_INLINE void make_matrices(const Transform* locals, Matrix* matrices) {
    const Floats d;
    const Lanes4 turn = load_records([&](std::size_t lane) { return &locals[lane].rotation; });
    const Lanes4 scale = load_records([&](std::size_t lane) { return &locals[lane].scale; });
    const FloatLanes one = hn::Set(d, 1);
    const FloatLanes x2 = turn.x + turn.x;
    const FloatLanes y2 = turn.y + turn.y;
    const FloatLanes z2 = turn.z + turn.z;
    const FloatLanes wx = turn.w * x2;
    const FloatLanes wy = turn.w * y2;
    const FloatLanes wz = turn.w * z2;
    const FloatLanes less_xx = hn::NegMulAdd(turn.x, x2, one);

    store_records(
        {hn::NegMulAdd(turn.y, y2, hn::NegMulAdd(turn.z, z2, one)) * scale.x,
         hn::MulAdd(turn.x, y2, wz) * scale.x, hn::MulSub(turn.x, z2, wy) * scale.x, hn::Zero(d)},
        [&](std::size_t lane) { return &matrices[lane].columns[0]; });
    store_records(
        {hn::MulSub(turn.x, y2, wz) * scale.y, hn::NegMulAdd(turn.z, z2, less_xx) * scale.y,
         hn::MulAdd(turn.y, z2, wx) * scale.y, hn::Zero(d)},
        [&](std::size_t lane) { return &matrices[lane].columns[1]; });
    store_records({hn::MulAdd(turn.x, z2, wy) * scale.z, hn::MulSub(turn.y, z2, wx) * scale.z,
                   hn::NegMulAdd(turn.y, y2, less_xx) * scale.z, hn::Zero(d)},
                  [&](std::size_t lane) { return &matrices[lane].columns[2]; });
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        matrices[lane].columns[3] = locals[lane].translation;
        matrices[lane].columns[3].w = 1;
    }
}

/// `child` becomes `parent * child`.
HWY_INLINE void put_under(const Matrix& parent, Matrix& child) {
    const auto* above = reinterpret_cast<const float*>(&parent);
    auto* below = reinterpret_cast<float*>(&child);
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t at = 0; at < 16; at += 4) {
        const Float4 column = child.columns[at / 4];
        for (std::size_t row = 0; row < 4; ++row) {
            below[at + row] = above[row] * column.x + above[4 + row] * column.y +
                              above[8 + row] * column.z + above[12 + row] * column.w;
        }
    }
#else
    const Floats d;
    for (std::size_t at = 0; at < 16; at += lane_count) {
        const FloatLanes columns = hn::LoadU(d, below + at);
        const auto term = [&](std::size_t column)
                              HWY_ATTR { return hn::LoadDup128(d, above + 4 * column); };
        const FloatLanes first =
            hn::MulAdd(term(0), hn::Broadcast<0>(columns), term(1) * hn::Broadcast<1>(columns));
        const FloatLanes second =
            hn::MulAdd(term(2), hn::Broadcast<2>(columns), term(3) * hn::Broadcast<3>(columns));
        hn::StoreU(first + second, d, below + at);
    }
#endif
}

}  // namespace

void compose(std::span<const std::uint32_t> parents, const Transform* locals, Matrix* model) {
    const std::size_t count = parents.size();
    if (count >= lane_count) {
        for (std::size_t next = 0; next < count; next += lane_count) {
            const std::size_t first = std::min(next, count - lane_count);
            make_matrices(locals + first, model + first);
        }
    } else {
        Transform padded[lane_count];
        Matrix matrices[lane_count];
        std::copy_n(locals, count, padded);
        make_matrices(padded, matrices);
        std::copy_n(matrices, count, model);
    }
    for (std::size_t node = 0; node < count; ++node) {
        if (parents[node] != no_index) put_under(model[parents[node]], model[node]);
    }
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

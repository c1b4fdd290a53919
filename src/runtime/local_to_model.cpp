#include <array>

#include "sinew/runtime/animation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/local_to_model.cpp"
#include <hwy/foreach_target.h>

#include "runtime/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

/// A matrix is worked on whole, in as many vectors as hold its 16 elements. Each element of a
/// rotation matrix is a constant plus two products of the quaternion's parts, so tables say which.
using Table = std::array<float, 16>;
using Picks = std::array<std::int32_t, 16>;
enum Part : std::int32_t { x, y, z, w };

// clang-format off
constexpr Table identity{       1,  0,  0, 0,    0,  1,  0, 0,    0,  0,  1, 0,   0, 0, 0, 1};
constexpr Picks first_left{     y,  x,  x, x,    x,  x,  y, x,    x,  y,  x, x,   x, x, x, x};
constexpr Picks first_right{    y,  y,  z, x,    y,  x,  z, x,    z,  z,  x, x,   x, x, x, x};
constexpr Table first_factor{  -2,  2,  2, 0,    2, -2,  2, 0,    2,  2, -2, 0,   0, 0, 0, 0};
constexpr Picks second_left{    z,  w,  w, x,    w,  z,  w, x,    w,  w,  y, x,   x, x, x, x};
constexpr Picks second_right{   z,  z,  y, x,    z,  z,  x, x,    y,  x,  y, x,   x, x, x, x};
constexpr Table second_factor{ -2,  2, -2, 0,   -2, -2,  2, 0,    2, -2, -2, 0,   0, 0, 0, 0};
constexpr Picks scale_part{     x,  x,  x, x,    y,  y,  y, y,    z,  z,  z, z,   x, x, x, x};
constexpr Table last_column{    0,  0,  0, 0,    0,  0,  0, 0,    0,  0,  0, 0,   1, 1, 1, 1};
// clang-format on

#if HWY_TARGET == HWY_SCALAR

void put_under(const float* parent, const Transform& local, float* model) {
    const float turn[] = {local.rotation.x, local.rotation.y, local.rotation.z, local.rotation.w};
    const float scale[] = {local.scale.x, local.scale.y, local.scale.z};
    Table own{0,
              0,
              0,
              0,
              0,
              0,
              0,
              0,
              0,
              0,
              0,
              0,
              local.translation.x,
              local.translation.y,
              local.translation.z,
              1};
    for (std::size_t at = 0; at < 12; ++at) {
        own[at] = (identity[at] + turn[first_left[at]] * turn[first_right[at]] * first_factor[at] +
                   turn[second_left[at]] * turn[second_right[at]] * second_factor[at]) *
                  scale[scale_part[at]];
    }
    for (std::size_t at = 0; at < 16; ++at) {
        model[at] = 0;
        for (std::size_t term = 0; term < 4; ++term)
            model[at] += parent[4 * term + at % 4] * own[at / 4 * 4 + term];
    }
}

#else

constexpr std::size_t vector_count = 16 / lane_count;

struct MatrixLanes {
    FloatLanes vectors[vector_count];

    HWY_INLINE void load(const float* elements) {
        for (std::size_t at = 0; at < vector_count; ++at)
            vectors[at] = hn::LoadU(Floats(), elements + at * lane_count);
    }

    /// One column, in every 128-bit block.
    template <std::size_t Column>
    [[nodiscard]] HWY_INLINE FloatLanes column() const {
        const FloatLanes holder = vectors[4 * Column / lane_count];
        if constexpr (lane_count == 4) return holder;
        constexpr std::int32_t first = 4 * Column % lane_count;
        alignas(16) static constexpr std::int32_t block[] = {first, first + 1, first + 2,
                                                             first + 3};
        const auto picks = hn::LoadDup128(hn::RebindToSigned<Floats>(), block);
        return hn::TableLookupLanes(holder, hn::IndicesFromVec(Floats(), picks));
    }
};

constexpr std::array<std::uint8_t, 64> bytes_of(const Picks& picks) {
    std::array<std::uint8_t, 64> bytes{};
    for (std::size_t at = 0; at < bytes.size(); ++at)
        bytes[at] = static_cast<std::uint8_t>(4 * picks[at / 4] + static_cast<int>(at % 4));
    return bytes;
}

/// For the elements from `first` on, the parts that the table picks.
template <const Picks& Picked>
HWY_INLINE FloatLanes pick(FloatLanes parts, std::size_t first) {
    static constexpr std::array<std::uint8_t, 64> bytes = bytes_of(Picked);
    const hn::Repartition<std::uint8_t, Floats> d;
    return hn::BitCast(Floats(), hn::TableLookupBytes(hn::BitCast(d, parts),
                                                      hn::LoadU(d, bytes.data() + 4 * first)));
}

HWY_INLINE MatrixLanes put_under(const MatrixLanes& parent, const Transform& local) {
    const Floats d;
    const FloatLanes turn = hn::LoadDup128(d, &local.rotation.x);
    const FloatLanes scale = hn::LoadDup128(d, &local.scale.x);
    MatrixLanes model;
    HWY_UNROLL(4)
    for (std::size_t vector = 0; vector < vector_count; ++vector) {
        const std::size_t first = vector * lane_count;
        const auto table = [&](const Table& all) HWY_ATTR { return hn::LoadU(d, &all[first]); };
        FloatLanes own = hn::MulAdd(pick<first_left>(turn, first) * pick<first_right>(turn, first),
                                    table(first_factor), table(identity));
        own = hn::MulAdd(pick<second_left>(turn, first) * pick<second_right>(turn, first),
                         table(second_factor), own);
        own = own * pick<scale_part>(scale, first);
        FloatLanes sum = hn::Zero(d);
        if (vector + 1 == vector_count) {
            const auto is_last = table(last_column) != hn::Zero(d);
            own = hn::IfThenElse(is_last, hn::LoadDup128(d, &local.translation.x), own);
            sum = hn::IfThenElseZero(is_last, parent.vectors[vector]);
        }
        sum = hn::MulAdd(parent.column<0>(), hn::Broadcast<0>(own), sum);
        model.vectors[vector] = hn::MulAdd(parent.column<1>(), hn::Broadcast<1>(own), sum) +
                                parent.column<2>() * hn::Broadcast<2>(own);
    }
    return model;
}

#endif

}  // namespace

void compose(std::span<const std::uint32_t> parents, const Transform* locals, Matrix* model) {
    auto* elements = reinterpret_cast<float*>(model);
    const auto matrix_of = [&](std::size_t node) {
        return node == no_index ? identity.data() : elements + 16 * node;
    };
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t node = 0; node < parents.size(); ++node)
        put_under(matrix_of(parents[node]), locals[node], elements + 16 * node);
#else
    // Most nodes follow their parent, whose matrix is then still in registers.
    MatrixLanes latest;
    latest.load(identity.data());
    for (std::size_t node = 0; node < parents.size(); ++node) {
        if (parents[node] + 1 != node) latest.load(matrix_of(parents[node]));
        latest = put_under(latest, locals[node]);
        for (std::size_t at = 0; at < vector_count; ++at)
            hn::StoreU(latest.vectors[at], Floats(), elements + 16 * node + at * lane_count);
    }
#endif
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

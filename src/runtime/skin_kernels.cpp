#include "runtime/skin_kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/skin_kernels.cpp"
#include <hwy/foreach_target.h>

#include "runtime/vectors-inl.hpp"

// Each lane is a vertex. A block lists the few joints that move any of its vertices, so a joint's
// numbers are broadcast to all lanes and nothing is gathered.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

/// The joints of one block, and their weights on one vector of its vertices.
struct Group {
    const std::uint16_t* joints;
    const BlockWeights* weights;
    std::size_t count;
    std::size_t first_lane;

    [[nodiscard]] HWY_INLINE FloatLanes weight(std::size_t at) const {
        return hn::LoadU(Floats(), weights[at].weights + first_lane);
    }
};

struct AffineLanes {
    AxisLanes axes;
    Lanes3 origin;
};

HWY_INLINE AffineLanes blend_linear(const Group& group, const Matrix* matrices) {
    const Float4* columns = matrices[group.joints[0]].columns;
    FloatLanes weight = group.weight(0);
    AffineLanes sum{{scaled(all(columns[0]), weight), scaled(all(columns[1]), weight),
                     scaled(all(columns[2]), weight)},
                    scaled(all(columns[3]), weight)};
    for (std::size_t at = 1; at < group.count; ++at) {
        columns = matrices[group.joints[at]].columns;
        weight = group.weight(at);
        sum.axes.x = add_scaled(all(columns[0]), weight, sum.axes.x);
        sum.axes.y = add_scaled(all(columns[1]), weight, sum.axes.y);
        sum.axes.z = add_scaled(all(columns[2]), weight, sum.axes.z);
        sum.origin = add_scaled(all(columns[3]), weight, sum.origin);
    }
    return sum;
}

struct QuaternionLanes {
    Lanes3 v;
    FloatLanes w;

    HWY_INLINE static QuaternionLanes zero() { return {all(Float4{}), all(0.0F)}; }

    HWY_INLINE void add(const Float4& q, FloatLanes weight) {
        v = add_scaled(all(q), weight, v);
        w = hn::MulAdd(all(q.w), weight, w);
    }
};

HWY_INLINE QuaternionLanes strongest_rotation(const Group& group, const DualQuaternion* motions) {
    QuaternionLanes strongest = QuaternionLanes::zero();
    FloatLanes most = all(0.0F);
    for (std::size_t at = 0; at < group.count; ++at) {
        const Float4& real = motions[group.joints[at]].real;
        const auto is_stronger = group.weight(at) > most;
        most = hn::Max(group.weight(at), most);
        strongest = {choose(is_stronger, all(real), strongest.v),
                     hn::IfThenElse(is_stronger, all(real.w), strongest.w)};
    }
    return strongest;
}

// Kavan, Collins, Zara and O'Sullivan, "Geometric Skinning with Approximate Dual Quaternion
// Blending", 2008.
HWY_INLINE AffineLanes blend_dual(const Group& group, const PosedPalette& palette) {
    // q and -q are one rotation. Take each on the side of the strongest joint's.
    const QuaternionLanes side = strongest_rotation(group, palette.motions);
    QuaternionLanes real = QuaternionLanes::zero();
    QuaternionLanes dual = QuaternionLanes::zero();
    for (std::size_t at = 0; at < group.count; ++at) {
        const DualQuaternion& motion = palette.motions[group.joints[at]];
        const FloatLanes agreement =
            hn::MulAdd(side.w, all(motion.real.w), dot(side.v, all(motion.real)));
        const FloatLanes weight =
            hn::IfThenElse(agreement < all(0.0F), hn::Neg(group.weight(at)), group.weight(at));
        real.add(motion.real, weight);
        dual.add(motion.dual, weight);
    }

    // Dividing by the squared length stands for normalising the quaternion.
    const FloatLanes square = hn::MulAdd(real.w, real.w, dot(real.v, real.v));
    const FloatLanes twice = all(2.0F) / hn::Max(square, all(1e-24F));
    const auto rotated = [&](const Lanes3& v) HWY_ATTR {
        return add_scaled(cross(real.v, add_scaled(v, real.w, cross(real.v, v))), twice, v);
    };
    const AxisLanes stretch = blend_linear(group, palette.stretches).axes;
    const Lanes3 shift =
        add_scaled(dual.v, real.w, add_scaled(real.v, hn::Neg(dual.w), cross(real.v, dual.v)));
    return {{rotated(stretch.x), rotated(stretch.y), rotated(stretch.z)}, scaled(shift, twice)};
}

HWY_INLINE AffineLanes mix(const AffineLanes& from, const AffineLanes& to, FloatLanes share) {
    const auto mixed = [&](const Lanes3& a, const Lanes3& b)
                           HWY_ATTR { return add_scaled(b, share, scaled(a, all(1.0F) - share)); };
    return {{mixed(from.axes.x, to.axes.x), mixed(from.axes.y, to.axes.y),
             mixed(from.axes.z, to.axes.z)},
            mixed(from.origin, to.origin)};
}

/// The inverse transpose, but for a positive factor.
HWY_INLINE AxisLanes normal_axes(const AxisLanes& axes) {
    const FloatLanes size = dot(axes.x, axes.x) + dot(axes.y, axes.y) + dot(axes.z, axes.z);
    const FloatLanes factor =
        hn::CopySign(all(1.0F) / hn::Max(size, all(1e-36F)), determinant(axes));
    return {scaled(cross(axes.y, axes.z), factor), scaled(cross(axes.z, axes.x), factor),
            scaled(cross(axes.x, axes.y), factor)};
}

HWY_INLINE void turn_tangents(const AxisLanes& axes, const Float4* from, Float4* to) {
    const Lanes4 rest = load_records([&](std::size_t lane) { return from + lane; });
    const auto [x, y, z] = unit_or(turned(axes, xyz(rest)), xyz(rest));
    const FloatLanes w = hn::IfThenElse(determinant(axes) < all(0.0F), hn::Neg(rest.w), rest.w);
    store_records({x, y, z, w}, [&](std::size_t lane) { return to + lane; });
}

enum class Kernel { linear, linear_with_normal_matrices, dual_quaternion };

template <Kernel Kind>
HWY_INLINE void skin_group(const Group& group, const PosedPalette& palette, const BlockRun& run,
                           std::size_t vertex) {
    AffineLanes matrix{};
    if constexpr (Kind == Kernel::dual_quaternion) {
        matrix = blend_dual(group, palette);
        if (run.shares != nullptr) {
            matrix = mix(blend_linear(group, palette.matrices), matrix,
                         hn::LoadU(Floats(), run.shares + vertex));
        }
    } else {
        matrix = blend_linear(group, palette.matrices);
    }

    if (run.positions.to != nullptr) {
        const auto& [x, y, z] = matrix.axes;
        const Lanes3 rest = Interleaver::load(run.positions.from + vertex);
        const Lanes3 moved =
            add_scaled(z, rest.z, add_scaled(y, rest.y, add_scaled(x, rest.x, matrix.origin)));
        Interleaver::store(moved, run.positions.to + vertex);
    }
    if (run.tangents.to != nullptr)
        turn_tangents(matrix.axes, run.tangents.from + vertex, run.tangents.to + vertex);
    if (run.normals.to == nullptr) return;

    if constexpr (Kind == Kernel::dual_quaternion) matrix.axes = normal_axes(matrix.axes);
    if constexpr (Kind == Kernel::linear_with_normal_matrices)
        matrix.axes = blend_linear(group, palette.normal_matrices).axes;
    const Lanes3 rest = Interleaver::load(run.normals.from + vertex);
    Interleaver::store(unit_or(turned(matrix.axes, rest), rest), run.normals.to + vertex);
}

// The arguments are copies, since a store might change what a reference points to.
template <Kernel Kind>
HWY_FLATTEN void skin_run(const PosedPalette palette, const BlockRun run) {
    const std::uint32_t* ends = palette.blocks->ends.data() + run.first_block;
    const std::uint16_t* joints = palette.blocks->joints.data();
    const BlockWeights* weights = palette.blocks->weights.data();
    std::size_t start = run.first_block == 0 ? 0 : ends[-1];
    for (std::size_t block = 0; block < run.block_count; ++block) {
        const std::size_t end = ends[block];
        for (std::size_t lane = 0; lane < block_size; lane += lane_count) {
            skin_group<Kind>({joints + start, weights + start, end - start, lane}, palette, run,
                             block * block_size + lane);
        }
        start = end;
    }
}

}  // namespace

void skin_lanes(const PosedPalette& palette, const BlockRun& run) {
    if (palette.method != SkinningMethod::linear) {
        skin_run<Kernel::dual_quaternion>(palette, run);
    } else if (palette.normal_matrices != nullptr) {
        skin_run<Kernel::linear_with_normal_matrices>(palette, run);
    } else {
        skin_run<Kernel::linear>(palette, run);
    }
}

bool compare_scales(std::span<const Matrix> matrices) {
    const Lanes3 first = all(matrices[0].columns[0]);
    const FloatLanes square = dot(first, first);
    // This keeps a normal within about 0.01 degrees.
    const FloatLanes allowed = square * all(2e-4F);
    for (std::size_t at = 0; at < matrices.size(); at += lane_count) {
        const auto column = [&](std::size_t number) HWY_ATTR {
            return xyz(load_records([&](std::size_t lane) {
                return &matrices[std::min(at + lane, matrices.size() - 1)].columns[number];
            }));
        };
        const AxisLanes axes{column(0), column(1), column(2)};
        const auto& [x, y, z] = axes;
        const FloatLanes skew = hn::Abs(dot(x, y)) + hn::Abs(dot(y, z)) + hn::Abs(dot(z, x));
        const FloatLanes stretch =
            hn::Abs(dot(x, x) - square) + hn::Abs(dot(y, y) - square) + hn::Abs(dot(z, z) - square);
        if (!hn::AllTrue(Floats(), hn::And(skew + stretch<allowed, determinant(axes)> all(0.0F))))
            return false;
    }
    return true;
}

void add_offset_lanes(std::span<const std::uint32_t> vertices, const Float3* offsets, float amount,
                      std::uint32_t first, Float3* items) {
    const Floats d;
    const hn::CappedTag<float, 1> one;
    const auto add = [&](auto tag, std::size_t at) HWY_ATTR {
        const auto* from = reinterpret_cast<const float*>(offsets + at);
        auto* to = reinterpret_cast<float*>(items + (vertices[at] - first));
        const std::size_t step = hn::Lanes(tag);
        for (std::size_t part = 0; part < 3 * step; part += step) {
            const auto offset = hn::LoadU(tag, from + part) * hn::Set(tag, amount);
            hn::StoreU(hn::LoadU(tag, to + part) + offset, tag, to + part);
        }
        return step;
    };
    for (std::size_t at = 0; at < vertices.size();) {
        // The numbers ascend, so two of them tell whether a whole vector of vertices is in a row.
        const std::size_t last = at + lane_count - 1;
        const bool is_in_a_row =
            last < vertices.size() && vertices[last] - vertices[at] == lane_count - 1;
        at += is_in_a_row ? add(d, at) : add(one, at);
    }
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {

HWY_EXPORT(skin_lanes);
HWY_EXPORT(compare_scales);
HWY_EXPORT(add_offset_lanes);

void skin_blocks(const PosedPalette& palette, const BlockRun& run) {
    HWY_DYNAMIC_DISPATCH(skin_lanes)(palette, run);
}

bool are_alike_in_scale(std::span<const Matrix> matrices) {
    return HWY_DYNAMIC_DISPATCH(compare_scales)(matrices);
}

void add_offsets(std::span<const std::uint32_t> vertices, const Float3* offsets, float amount,
                 std::uint32_t first, Float3* items) {
    HWY_DYNAMIC_DISPATCH(add_offset_lanes)(vertices, offsets, amount, first, items);
}

}  // namespace sinew::runtime
#endif

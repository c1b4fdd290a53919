// Compiled once for each SIMD target, so the guard toggles as Highway asks.
#if defined(SINEW_RUNTIME_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_RUNTIME_VECTORS_INL
#undef SINEW_RUNTIME_VECTORS_INL
#else
#define SINEW_RUNTIME_VECTORS_INL
#endif

#include <array>

#include "runtime/lanes-inl.hpp"
#include "sinew/runtime/basics.hpp"

/// Geometry with one vector or matrix in each lane.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {

struct Lanes3 {
    FloatLanes x, y, z;
};

/// The columns of a 3 by 3 matrix.
struct AxisLanes {
    Lanes3 x, y, z;
};

HWY_INLINE FloatLanes all(float value) {
    return hn::Set(Floats(), value);
}

HWY_INLINE Lanes3 all(const Float4& v) {
    return {all(v.x), all(v.y), all(v.z)};
}

HWY_INLINE Lanes3 xyz(const Lanes4& v) {
    return {v.x, v.y, v.z};
}

HWY_INLINE Lanes3 scaled(const Lanes3& v, FloatLanes factor) {
    return {v.x * factor, v.y * factor, v.z * factor};
}

/// `v * factor + sum`.
HWY_INLINE Lanes3 add_scaled(const Lanes3& v, FloatLanes factor, const Lanes3& sum) {
    return {hn::MulAdd(v.x, factor, sum.x), hn::MulAdd(v.y, factor, sum.y),
            hn::MulAdd(v.z, factor, sum.z)};
}

HWY_INLINE FloatLanes dot(const Lanes3& a, const Lanes3& b) {
    return hn::MulAdd(a.z, b.z, hn::MulAdd(a.y, b.y, a.x * b.x));
}

HWY_INLINE Lanes3 cross(const Lanes3& a, const Lanes3& b) {
    return {hn::NegMulAdd(a.z, b.y, a.y * b.z), hn::NegMulAdd(a.x, b.z, a.z * b.x),
            hn::NegMulAdd(a.y, b.x, a.x * b.y)};
}

HWY_INLINE Lanes3 choose(hn::Mask<Floats> mask, const Lanes3& yes, const Lanes3& no) {
    return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
            hn::IfThenElse(mask, yes.z, no.z)};
}

HWY_INLINE Lanes3 turned(const AxisLanes& axes, const Lanes3& v) {
    return add_scaled(axes.z, v.z, add_scaled(axes.y, v.y, scaled(axes.x, v.x)));
}

HWY_INLINE FloatLanes determinant(const AxisLanes& axes) {
    return dot(cross(axes.x, axes.y), axes.z);
}

HWY_INLINE FloatLanes reciprocal_root(FloatLanes square) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
    // The guess has 11 bits or more, and one step of Newton's method doubles them.
    const FloatLanes guess = hn::ApproximateReciprocalSqrt(square);
    return guess * hn::NegMulAdd(square * guess, guess * all(0.5F), all(1.5F));
#else
    return all(1.0F) / hn::Sqrt(square);
#endif
}

/// `v` at unit length, or `fallback` where it has no direction.
HWY_INLINE Lanes3 unit_or(const Lanes3& v, const Lanes3& fallback) {
    const FloatLanes square = dot(v, v);
    const FloatLanes factor = reciprocal_root(square);
    const auto has_length = square > all(1e-36F);
    if (HWY_LIKELY(hn::AllTrue(Floats(), has_length))) return scaled(v, factor);
    return choose(has_length, scaled(v, factor), fallback);
}

HWY_INLINE FloatLanes dot(const Lanes4& a, const Lanes4& b) {
    return hn::MulAdd(a.x, b.x, a.y * b.y) + hn::MulAdd(a.z, b.z, a.w * b.w);
}

HWY_INLINE Lanes4 scaled4(const Lanes4& v, FloatLanes factor) {
    return {v.x * factor, v.y * factor, v.z * factor, v.w * factor};
}

HWY_INLINE Lanes4 add_scaled4(const Lanes4& v, FloatLanes factor, const Lanes4& sum) {
    return {hn::MulAdd(v.x, factor, sum.x), hn::MulAdd(v.y, factor, sum.y),
            hn::MulAdd(v.z, factor, sum.z), hn::MulAdd(v.w, factor, sum.w)};
}

/// q and -q are one rotation. This adds the one on the side of the sum so far.
HWY_INLINE Lanes4 add_rotation(const Lanes4& rotation, FloatLanes share, const Lanes4& sum) {
    const auto opposes = dot(sum, rotation) < all(0.0F);
    return add_scaled4(rotation, hn::IfThenElse(opposes, hn::Neg(share), share), sum);
}

/// Three vectors of `x y z x y z ...` have each part exactly once in every lane, because 3 shares
/// no factor with the lane count. So two blends and one permutation separate a part.
class Interleaver {
public:
    HWY_INLINE static Lanes3 load(const Float3* items) {
        const Floats d;
        const auto* floats = reinterpret_cast<const float*>(items);
        Lanes3 v{};
        if constexpr (lane_count <= 8) {
            hn::LoadInterleaved3(d, floats, v.x, v.y, v.z);
            return v;
        }
        v = {hn::LoadU(d, floats), hn::LoadU(d, floats + lane_count),
             hn::LoadU(d, floats + 2 * lane_count)};
        return {gather<0>(v), gather<1>(v), gather<2>(v)};
    }

    HWY_INLINE static void store(const Lanes3& v, Float3* items) {
        const Floats d;
        auto* floats = reinterpret_cast<float*>(items);
        if constexpr (lane_count <= 8) return hn::StoreInterleaved3(v.x, v.y, v.z, d, floats);
        const Lanes3 spread{permute(v.x, vertex_at[0]), permute(v.y, vertex_at[1]),
                            permute(v.z, vertex_at[2])};
        hn::StoreU(merge<0>(spread), d, floats);
        hn::StoreU(merge<1>(spread), d, floats + lane_count);
        hn::StoreU(merge<2>(spread), d, floats + 2 * lane_count);
    }

private:
    using Order = std::array<std::int32_t, lane_count>;

    static constexpr auto orders = [](bool is_inverse) {
        std::array<Order, 3> tables{};
        for (std::size_t element = 0; element < 3 * lane_count; ++element) {
            const std::size_t vertex = element / 3;
            const std::size_t lane = element % lane_count;
            tables[element % 3][is_inverse ? lane : vertex] =
                static_cast<std::int32_t>(is_inverse ? vertex : lane);
        }
        return tables;
    };
    static constexpr std::array<Order, 3> lane_of = orders(false);   ///< For each part.
    static constexpr std::array<Order, 3> vertex_at = orders(true);  ///< Likewise.

    HWY_INLINE static FloatLanes permute(FloatLanes v, const Order& order) {
        return hn::TableLookupLanes(v, hn::SetTableIndices(Floats(), order.data()));
    }

    /// The lanes in which vector `Vector` of the three holds part `Part`.
    template <std::size_t Vector, std::size_t Part>
    HWY_INLINE static hn::Mask<Floats> holds() {
        constexpr std::size_t first = (Part + 2 * Vector * lane_count) % 3;
        static constexpr std::int32_t thirds[] = {-1, 0, 0, -1, 0, 0, -1, 0, 0,
                                                  -1, 0, 0, -1, 0, 0, -1, 0, 0};
        const auto bits = hn::LoadU(hn::RebindToSigned<Floats>(), thirds + (3 - first) % 3);
        return hn::MaskFromVec(hn::BitCast(Floats(), bits));
    }

    template <std::size_t Part>
    HWY_INLINE static FloatLanes gather(const Lanes3& v) {
        const FloatLanes later = hn::IfThenElse(holds<1, Part>(), v.y, v.z);
        return permute(hn::IfThenElse(holds<0, Part>(), v.x, later), lane_of[Part]);
    }

    template <std::size_t Vector>
    HWY_INLINE static FloatLanes merge(const Lanes3& spread) {
        return hn::IfThenElse(holds<Vector, 0>(), spread.x,
                              hn::IfThenElse(holds<Vector, 1>(), spread.y, spread.z));
    }
};

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

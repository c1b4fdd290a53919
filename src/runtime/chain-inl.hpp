// Compiled once for each SIMD target, so the guard toggles as Highway asks.
#if defined(SINEW_RUNTIME_CHAIN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_RUNTIME_CHAIN_INL
#undef SINEW_RUNTIME_CHAIN_INL
#else
#define SINEW_RUNTIME_CHAIN_INL
#endif

#include "runtime/joint_math.hpp"
#include "runtime/vectors-inl.hpp"

/// Products of matrices down a skeleton, in the form that suits each width of vector. Most nodes
/// follow their parent, whose matrix a chain then still has in registers.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {

/// How many nodes a chain's `Run` holds.
inline constexpr std::size_t longest_run = 128;

struct LocalCells {
    template <Float4 Transform::*Part>
    HWY_INLINE static Lanes4 load_parts(const Transform* locals) {
        return load_records([&](std::size_t lane) { return &(locals[lane].*Part); });
    }

    HWY_INLINE void put(std::size_t at, const AxisLanes& axes, const Lanes4& /*shift*/) {
        const auto store = [&](const Lanes3& column, float(&rows)[3][longest_run]) HWY_ATTR {
            hn::StoreU(column.x, Floats(), rows[0] + at);
            hn::StoreU(column.y, Floats(), rows[1] + at);
            hn::StoreU(column.z, Floats(), rows[2] + at);
        };
        store(axes.x, cells[0]);
        store(axes.y, cells[1]);
        store(axes.z, cells[2]);
    }

    HWY_ALIGN float cells[3][3][longest_run];  ///< The 3 by 3 parts: by column, row and node.
};

#if HWY_TARGET == HWY_SCALAR

class ColumnChain {
public:
    using Run = LocalCells;

    HWY_INLINE explicit ColumnChain(const Matrix& first) { start_at(first); }

    void start_at(const Matrix& parent) { latest_ = parent; }

    void extend(const LocalCells& run, std::size_t at, const Float4& shift, Matrix& model) {
        const auto column = [&](const auto& rows) {
            return Float4{rows[0][at], rows[1][at], rows[2][at], 0};
        };
        model = latest_ = product(
            latest_, {{column(run.cells[0]), column(run.cells[1]), column(run.cells[2]), shift}});
    }

private:
    Matrix latest_;
};

#else

/// With a column in each vector.
class ColumnChain {
public:
    using Run = LocalCells;

    HWY_INLINE explicit ColumnChain(const Matrix& first) { start_at(first); }

    HWY_INLINE void start_at(const Matrix& parent) {
        for (std::size_t at = 0; at < 4; ++at)
            latest_[at] = hn::LoadU(Tag(), &parent.columns[at].x);
    }

    HWY_INLINE void extend(const LocalCells& run, std::size_t at, const Float4& shift,
                           Matrix& model) {
        const Tag d;
        const auto [x, y, z, origin] = latest_;
        for (std::size_t column = 0; column < 3; ++column) {
            const auto& rows = run.cells[column];
            latest_[column] =
                hn::MulAdd(z, hn::Set(d, rows[2][at]),
                           hn::MulAdd(y, hn::Set(d, rows[1][at]), x * hn::Set(d, rows[0][at])));
        }
        latest_[3] = hn::MulAdd(
            z, hn::Set(d, shift.z),
            hn::MulAdd(y, hn::Set(d, shift.y), hn::MulAdd(x, hn::Set(d, shift.x), origin)));
        for (std::size_t column = 0; column < 4; ++column)
            hn::StoreU(latest_[column], d, &model.columns[column].x);
    }

private:
    using Tag = hn::Full128<float>;

    hn::Vec<Tag> latest_[4];
};

#endif

#if HWY_TARGET == HWY_AVX2

struct LocalColumns {
    /// As `record_in_lane` orders them, so that transposing again gives nodes in order.
    template <Float4 Transform::*Part>
    HWY_INLINE static Lanes4 load_parts(const Transform* locals) {
        return load_records(
            [&](std::size_t lane) { return &(locals[record_in_lane(lane)].*Part); });
    }

    HWY_INLINE void put(std::size_t at, const AxisLanes& axes, const Lanes4& /*shift*/) {
        const auto store = [&](const Lanes3& column, Float4* to) HWY_ATTR {
            // With no fourth row, this takes six steps where `transpose` takes eight.
            const __m256 low = hn::InterleaveLower(Floats(), column.x, column.y).raw;
            const __m256 high = hn::InterleaveUpper(Floats(), column.x, column.y).raw;
            store_four({{_mm256_shuffle_ps(low, column.z.raw, 0x04)},
                        {_mm256_shuffle_ps(low, column.z.raw, 0x5E)},
                        {_mm256_shuffle_ps(high, column.z.raw, 0xA4)},
                        {_mm256_shuffle_ps(high, column.z.raw, 0xFE)}},
                       to);
        };
        store({axes.x.y, axes.x.x, axes.x.z}, columns[0] + at);
        store(axes.y, columns[1] + at);
        store({axes.z.y, axes.z.x, axes.z.z}, columns[2] + at);
    }

    /// Those that go in the lower half of a vector have `y` before `x`.
    HWY_ALIGN Float4 columns[3][longest_run];
};

/// With two columns in each vector. Each half is multiplied by both of the parent's first two, so
/// those are kept in both orders.
class PairChain {
public:
    using Run = LocalColumns;

    HWY_INLINE explicit PairChain(const Matrix& first) { start_at(first); }

    HWY_INLINE void start_at(const Matrix& parent) {
        first_ = hn::LoadU(Floats(), &parent.columns[0].x);
        second_ = hn::LoadU(Floats(), &parent.columns[2].x);
    }

    HWY_INLINE void extend(const LocalColumns& run, std::size_t at, const Float4& shift,
                           Matrix& model) {
        const Floats d;
        const auto pair = [&](const Float4& low, const Float4& high) HWY_ATTR {
            return load_blocks(d, 0, [&](std::size_t lane) { return lane == 0 ? &low : &high; });
        };
        const FloatLanes left = pair(run.columns[0][at], run.columns[1][at]);
        const FloatLanes right = pair(run.columns[2][at], shift);
        const FloatLanes xy = first_;
        const FloatLanes yx = hn::ConcatLowerUpper(d, xy, xy);
        const FloatLanes zz = hn::ConcatLowerLower(d, second_, second_);
        const FloatLanes origin = hn::ConcatUpperLower(d, second_, hn::Zero(d));
        first_ = hn::MulAdd(yx, hn::Broadcast<0>(left),
                            hn::MulAdd(zz, hn::Broadcast<2>(left), xy * hn::Broadcast<1>(left)));
        second_ = hn::MulAdd(yx, hn::Broadcast<0>(right), xy * hn::Broadcast<1>(right)) +
                  hn::MulAdd(zz, hn::Broadcast<2>(right), origin);
        hn::StoreU(first_, d, &model.columns[0].x);
        hn::StoreU(second_, d, &model.columns[2].x);
    }

private:
    FloatLanes first_;
    FloatLanes second_;
};

using WidestChain = PairChain;

#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3

struct LocalRows {
    /// One part of 16 transforms. Node `4 * a + b` is in lane `4 * b + a`, so that transposing
    /// again gives nodes in order.
    template <Float4 Transform::*Part>
    HWY_INLINE static Lanes4 load_parts(const Transform* locals) {
        // A vector that starts at one node's part ends with the next node's.
        const auto four = [&](std::size_t first) HWY_ATTR {
            const auto two = [&](std::size_t node) HWY_ATTR {
                return hn::LoadU(Floats(), &(locals[node].*Part).x).raw;
            };
            return FloatLanes{_mm512_maskz_shuffle_f32x4(0xFFFF, two(first), two(first + 2), 0xCC)};
        };
        return transpose({four(0), four(4), four(8), four(12)});
    }

    HWY_INLINE void put(std::size_t at, const AxisLanes& axes, const Lanes4& shift) {
        const auto store = [&](std::size_t row, const Lanes4& cells)
                               HWY_ATTR { store_four(transpose(cells), rows[row][at]); };
        store(0, {axes.x.x, axes.y.x, axes.z.x, shift.x});
        store(1, {axes.x.y, axes.y.y, axes.z.y, shift.y});
        store(2, {axes.x.z, axes.y.z, axes.z.z, shift.z});
    }

    [[nodiscard]] HWY_INLINE FloatLanes row_of(std::size_t node, std::size_t row) const {
        return hn::LoadDup128(Floats(), rows[row][node]);
    }

    HWY_ALIGN float rows[3][longest_run][4];
};

/// With the whole matrix in one vector, row by row, so that a product moves nothing between blocks.
class MatrixChain {
public:
    using Run = LocalRows;

    HWY_INLINE explicit MatrixChain(const Matrix& first) { start_at(first); }

    HWY_INLINE void start_at(const Matrix& parent) {
        latest_ = transposed(hn::LoadU(Floats(), &parent.columns[0].x));
    }

    HWY_INLINE void extend(const LocalRows& run, std::size_t at, const Float4& /*shift*/,
                           Matrix& model) {
        HWY_ALIGN static constexpr float last[] = {0, 0, 0, 1};
        latest_ = hn::MulAdd(hn::Broadcast<0>(latest_), run.row_of(at, 0),
                             latest_ * hn::LoadDup128(Floats(), last)) +
                  hn::MulAdd(hn::Broadcast<1>(latest_), run.row_of(at, 1),
                             hn::Broadcast<2>(latest_) * run.row_of(at, 2));
        hn::StoreU(transposed(latest_), Floats(), &model.columns[0].x);
    }

private:
    HWY_INLINE static FloatLanes transposed(FloatLanes matrix) {
        static constexpr std::int32_t order[] = {0, 4, 8,  12, 1, 5, 9,  13,
                                                 2, 6, 10, 14, 3, 7, 11, 15};
        return hn::TableLookupLanes(matrix, hn::SetTableIndices(Floats(), order));
    }

    FloatLanes latest_;
};

/// Zen 4 works on a 512-bit vector in two halves, so a `ColumnChain` is a quarter quicker there.
inline bool halves_wide_vectors() {
#if __GNUC__ >= 11 || (defined(__GNUC__) && __clang_major__ >= 14)
    return static_cast<bool>(__builtin_cpu_is("amdfam19h"));
#else
    return false;
#endif
}

using WidestChain = MatrixChain;

#else

using WidestChain = ColumnChain;

#endif

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

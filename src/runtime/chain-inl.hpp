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

    HWY_INLINE void put(std::size_t at, const AxisLanes& axes, const Transform* /*locals*/) {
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

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL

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

    HWY_INLINE void put(std::size_t at, const AxisLanes& axes, const Transform* locals) {
        const Lanes4 shift = load_parts<&Transform::translation>(locals);
        const auto store = [&](std::size_t row, const Lanes4& cells) HWY_ATTR {
            const Lanes4 fours = transpose(cells);
            hn::StoreU(fours.x, Floats(), rows[row][at]);
            hn::StoreU(fours.y, Floats(), rows[row][at + 4]);
            hn::StoreU(fours.z, Floats(), rows[row][at + 8]);
            hn::StoreU(fours.w, Floats(), rows[row][at + 12]);
        };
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

#endif

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

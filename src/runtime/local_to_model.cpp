#include <algorithm>

#include "runtime/joint_math.hpp"
#include "sinew/runtime/animation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/local_to_model.cpp"
#include <hwy/foreach_target.h>

#include "runtime/vectors-inl.hpp"

// Nodes become matrices a whole vector at a time. Each must then wait for its parent, so the
// products go one by one, with a column in each vector.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

/// The 3 by 3 parts of the local matrices of a run of nodes.
struct LocalAxes {
    static constexpr std::size_t most = 128;

    HWY_ALIGN float cells[3][3][most];  ///< By column, row and node.
};

template <class LocalOf>
HWY_INLINE void find_axes(const LocalOf& local_of, LocalAxes& axes, std::size_t at) {
    const auto [x, y, z, w] =
        load_records([&](std::size_t lane) { return &local_of(lane).rotation; });
    const Lanes4 scale = load_records([&](std::size_t lane) { return &local_of(lane).scale; });
    const Lanes3 twice{x + x, y + y, z + z};
    const Lanes3 spin = scaled(twice, w);
    const FloatLanes but_x = hn::NegMulAdd(twice.x, x, all(1.0F));
    const FloatLanes but_y = hn::NegMulAdd(twice.y, y, all(1.0F));
    const AxisLanes columns{
        scaled({hn::NegMulAdd(twice.z, z, but_y), hn::MulAdd(twice.x, y, spin.z),
                hn::MulSub(twice.x, z, spin.y)},
               scale.x),
        scaled({hn::MulSub(twice.x, y, spin.z), hn::NegMulAdd(twice.z, z, but_x),
                hn::MulAdd(twice.y, z, spin.x)},
               scale.y),
        scaled({hn::MulAdd(twice.x, z, spin.y), hn::MulSub(twice.y, z, spin.x),
                hn::NegMulAdd(twice.y, y, but_x)},
               scale.z)};
    const auto store = [&](const Lanes3& column, float(&rows)[3][LocalAxes::most]) HWY_ATTR {
        hn::Store(column.x, Floats(), rows[0] + at);
        hn::Store(column.y, Floats(), rows[1] + at);
        hn::Store(column.z, Floats(), rows[2] + at);
    };
    store(columns.x, axes.cells[0]);
    store(columns.y, axes.cells[1]);
    store(columns.z, axes.cells[2]);
}

#if HWY_TARGET == HWY_SCALAR

class Chain {
public:
    void start_at(const Matrix& parent) { latest_ = parent; }

    void extend(const LocalAxes& axes, std::size_t at, const Float4& shift, Matrix& model) {
        const auto column = [&](const auto& rows) {
            return Float4{rows[0][at], rows[1][at], rows[2][at], 0};
        };
        model = latest_ =
            product(latest_,
                    {{column(axes.cells[0]), column(axes.cells[1]), column(axes.cells[2]), shift}});
    }

private:
    Matrix latest_;
};

#else

/// Most nodes follow their parent, whose matrix is then still in registers.
class Chain {
public:
    HWY_INLINE void start_at(const Matrix& parent) {
        for (std::size_t at = 0; at < 4; ++at)
            latest_[at] = hn::LoadU(Tag(), &parent.columns[at].x);
    }

    HWY_INLINE void extend(const LocalAxes& axes, std::size_t at, const Float4& shift,
                           Matrix& model) {
        const Tag d;
        const auto [x, y, z, origin] = latest_;
        for (std::size_t column = 0; column < 3; ++column) {
            const auto& rows = axes.cells[column];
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

}  // namespace

void compose(std::span<const std::uint32_t> parents, const Transform* locals, Matrix* model) {
    LocalAxes axes;
    Chain chain;
    chain.start_at(identity_matrix);
    for (std::size_t first = 0; first < parents.size(); first += LocalAxes::most) {
        const std::size_t count = std::min(LocalAxes::most, parents.size() - first);
        const Transform* own = locals + first;
        std::size_t at = 0;
        for (; at + lane_count <= count; at += lane_count)
            find_axes([&](std::size_t lane) -> auto& { return own[at + lane]; }, axes, at);
        if (at < count) {
            find_axes(
                [&](std::size_t lane) -> auto& { return own[std::min(at + lane, count - 1)]; },
                axes, at);
        }
        for (at = 0; at < count; ++at) {
            const std::uint32_t parent = parents[first + at];
            if (parent + 1 != first + at)
                chain.start_at(parent == no_index ? identity_matrix : model[parent]);
            chain.extend(axes, at, own[at].translation, model[first + at]);
        }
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

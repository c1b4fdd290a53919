#include "runtime/palette.hpp"

#include <algorithm>

#include "sinew/runtime/math.hpp"
#include "sinew/runtime/skinning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/palette.cpp"
#include <hwy/foreach_target.h>

#include "runtime/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE void multiply(const Matrix& a, const Matrix& b, Matrix& result) {
    result = product(a, b);
}

#else

/// As `product`, with a column of the result in each 128-bit block. Four at a time are slower than
/// two, since a joint's matrix seldom starts a cache line.
HWY_INLINE void multiply(const Matrix& a, const Matrix& b, Matrix& result) {
    const hn::CappedTag<float, 8> d;
    constexpr std::size_t step = hn::MaxLanes(d) / 4;
    const auto x = hn::LoadDup128(d, &a.columns[0].x);
    const auto y = hn::LoadDup128(d, &a.columns[1].x);
    const auto z = hn::LoadDup128(d, &a.columns[2].x);
    const auto origin =
        hn::IfThenZeroElse(hn::FirstN(d, 4 * (step - 1)), hn::LoadDup128(d, &a.columns[3].x));
    for (std::size_t at = 0; at < 4; at += step) {
        const auto columns = hn::LoadU(d, &b.columns[at].x);
        const auto along_x = hn::Broadcast<0>(columns);
        const auto sum = at + step == 4 ? hn::MulAdd(x, along_x, origin) : x * along_x;
        hn::StoreU(
            hn::MulAdd(z, hn::Broadcast<2>(columns), hn::MulAdd(y, hn::Broadcast<1>(columns), sum)),
            d, &result.columns[at].x);
    }
}

#endif

}  // namespace

void fill_palette(std::span<const Joint> joints, const Matrix* model, std::uint32_t node,
                  Matrix* palette) {
    for (const Joint& joint : joints)
        multiply(model[joint.node == no_index ? node : joint.node], joint.inverse_bind, *palette++);
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {

HWY_EXPORT(fill_palette);

void put_palette(std::span<const Joint> joints, const Matrix* model, std::uint32_t node,
                 Matrix* palette) {
    HWY_DYNAMIC_DISPATCH(fill_palette)(joints, model, node, palette);
}

bool skinning_matrices(const Mesh& mesh, std::span<const Matrix> model, std::uint32_t node,
                       std::span<Matrix> palette) {
    const auto is_posed = [&](const Joint& joint) {
        return joint.node < model.size() || (joint.node == no_index && node < model.size());
    };
    if (palette.size() < mesh.joints.size() || !std::ranges::all_of(mesh.joints, is_posed))
        return false;
    put_palette(mesh.joints.span(), model.data(), node, palette.data());
    return true;
}

}  // namespace sinew::runtime
#endif

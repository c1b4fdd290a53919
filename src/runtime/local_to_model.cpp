#include <algorithm>

#include "runtime/joint_math.hpp"
#include "sinew/runtime/animation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/local_to_model.cpp"
#include <hwy/foreach_target.h>

#include "runtime/compose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

struct LocalNodes {
    template <class Run>
    HWY_INLINE static void put(Run& run, std::size_t at, const Transform* own) {
        const Lanes4 rotation = Run::template load_parts<&Transform::rotation>(own);
        const auto [x, y, z, w] = rotation;
        run.put(at,
                axes_of(rotation, {x + x, y + y, z + z},
                        Run::template load_parts<&Transform::scale>(own)),
                Run::template load_parts<&Transform::translation>(own));
    }

    template <class Run>
    HWY_NOINLINE HWY_FLATTEN static void put_few(Run& run, const Transform* own,
                                                 std::size_t count) {
        Transform padded[lane_count];
        std::copy_n(own, count, padded);
        put(run, 0, padded);
    }

    template <class Run>
    HWY_INLINE void prepare(Run& run, std::size_t first, std::size_t at, std::size_t count) const {
        if (HWY_UNLIKELY(count < lane_count)) return put_few(run, locals + first, count);
        // A last vector that would not be full steps back over nodes that are done already.
        at = std::min(at, count - lane_count);
        put(run, at, locals + first + at);
    }

    [[nodiscard]] HWY_INLINE const Float4& translation(std::size_t node) const {
        return locals[node].translation;
    }

    const Transform* locals;
};

}  // namespace

HWY_FLATTEN void compose_locals(std::span<const std::uint32_t> parents, const Transform* locals,
                                Matrix* model) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    if (halves_wide_vectors()) return compose<ColumnChain>(parents, LocalNodes{locals}, model);
#endif
    compose<WidestChain>(parents, LocalNodes{locals}, model);
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {

HWY_EXPORT(compose_locals);

bool local_to_model(const Asset& asset, std::span<const Transform> locals,
                    std::span<Matrix> model) {
    if (locals.size() < asset.parents.size() || model.size() < asset.parents.size()) return false;
    HWY_DYNAMIC_DISPATCH(compose_locals)(asset.parents.span(), locals.data(), model.data());
    return true;
}

}  // namespace sinew::runtime
#endif

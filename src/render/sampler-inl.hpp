// Compiled once for each SIMD target, so the guard toggles as Highway asks.
#if defined(SINEW_RENDER_SAMPLER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_RENDER_SAMPLER_INL
#undef SINEW_RENDER_SAMPLER_INL
#else
#define SINEW_RENDER_SAMPLER_INL
#endif

#include "render/sampler.hpp"
#include "runtime/vectors-inl.hpp"

/// Reading a texture, with one fragment in each lane.
HWY_BEFORE_NAMESPACE();
namespace sinew::render::HWY_NAMESPACE {

using namespace runtime::HWY_NAMESPACE;
using Integers = hn::RebindToSigned<Floats>;
using IntegerLanes = hn::Vec<Integers>;

/// A texture coordinate, and how it changes from one pixel to the next.
struct Coordinate {
    FloatLanes value, per_column, per_row;
};

/// NaN gives 0.
HWY_INLINE FloatLanes within_unit(FloatLanes value) {
    return hn::IfThenElseZero(value > all(0.0F), hn::Min(value, all(1.0F)));
}

HWY_INLINE FloatLanes mix(FloatLanes from, FloatLanes to, FloatLanes share) {
    return hn::MulAdd(to - from, share, from);
}

HWY_INLINE Lanes4 mix(const Lanes4& from, const Lanes4& to, FloatLanes share) {
    return {mix(from.x, to.x, share), mix(from.y, to.y, share), mix(from.z, to.z, share),
            mix(from.w, to.w, share)};
}

HWY_INLINE FloatLanes wrapped(FloatLanes value, Wrap wrap) {
    if (wrap == Wrap::repeat) value = value - hn::Floor(value);
    if (wrap == Wrap::mirror) {
        const FloatLanes in_pair = hn::NegMulAdd(all(2.0F), hn::Floor(value * all(0.5F)), value);
        value = all(1.0F) - hn::Abs(in_pair - all(1.0F));
    }
    return within_unit(value);
}

/// The two texels whose centres lie either side of a coordinate.
struct Neighbours {
    IntegerLanes first, second;
    FloatLanes second_share;
};

HWY_INLINE Neighbours neighbours(FloatLanes coordinate, IntegerLanes size, Wrap wrap,
                                 hn::Mask<Floats> is_nearest) {
    const Integers d;
    const FloatLanes shifted = hn::MulAdd(coordinate, hn::ConvertTo(Floats(), size), all(0.5F));
    const IntegerLanes after = hn::Min(hn::ConvertTo(d, shifted), size);
    const IntegerLanes last = size - hn::Set(d, 1);
    const FloatLanes share = shifted - hn::ConvertTo(Floats(), after);
    const bool repeats = wrap == Wrap::repeat;
    return {
        hn::IfThenElse(after == hn::Zero(d), repeats ? last : hn::Zero(d), after - hn::Set(d, 1)),
        hn::IfThenElse(after == size, repeats ? hn::Zero(d) : last, after),
        hn::IfThenElse(is_nearest, hn::IfThenElseZero(share >= all(0.5F), all(1.0F)), share)};
}

/// Colours come out as 255 squared times their linear values, and alpha as 255 times its own.
HWY_INLINE Lanes4 fetch(const MipMap& map, IntegerLanes index) {
    const Integers d;
    const IntegerLanes texel =
        hn::GatherIndex(d, reinterpret_cast<const std::int32_t*>(map.texels.data()), index);
    const auto part = [&](IntegerLanes bits)
                          HWY_ATTR { return hn::ConvertTo(Floats(), bits & hn::Set(d, 255)); };
    const FloatLanes red = part(texel);
    const FloatLanes green = part(hn::ShiftRight<8>(texel));
    const FloatLanes blue = part(hn::ShiftRight<16>(texel));
    return {red * red, green * green, blue * blue, part(hn::ShiftRight<24>(texel))};
}

HWY_INLINE Lanes4 bilinear(const Sampler& sampler, IntegerLanes level, FloatLanes across,
                           FloatLanes down, hn::Mask<Floats> is_nearest) {
    const Integers d;
    const MipMap& map = *sampler.image;
    const IntegerLanes width = hn::Max(hn::Set(d, map.width) >> level, hn::Set(d, 1));
    const IntegerLanes height = hn::Max(hn::Set(d, map.height) >> level, hn::Set(d, 1));
    const Neighbours x = neighbours(across, width, sampler.texture.wrap_u, is_nearest);
    const Neighbours y = neighbours(down, height, sampler.texture.wrap_v, is_nearest);
    const IntegerLanes start = hn::GatherIndex(d, map.starts.data(), level);
    const auto along = [&](IntegerLanes row) HWY_ATTR {
        const IntegerLanes first = row * width + start;
        return mix(fetch(map, first + x.first), fetch(map, first + x.second), x.second_share);
    };
    return mix(along(y.first), along(y.second), y.second_share);
}

/// Linear colour and straight alpha, filtered between texels and between levels.
HWY_INLINE Lanes4 sample(const Sampler& sampler, const Coordinate& u, const Coordinate& v) {
    const Integers d;
    const MipMap& map = *sampler.image;
    const auto squared = [&](FloatLanes of_u, FloatLanes of_v) HWY_ATTR {
        const FloatLanes x = of_u * all(static_cast<float>(map.width));
        const FloatLanes y = of_v * all(static_cast<float>(map.height));
        return hn::MulAdd(x, x, y * y);
    };
    // A float's bits are nearly its logarithm. A footprint is measured by its longer side, which
    // blurs the shorter, so half a level is taken back.
    const IntegerLanes bits =
        hn::BitCast(d, hn::Max(squared(u.per_column, v.per_column), squared(u.per_row, v.per_row)));
    const FloatLanes wanted =
        hn::MulAdd(hn::ConvertTo(Floats(), bits), all(0x1p-24F), all(-63.5F - 0.5F));
    const auto last = static_cast<std::int32_t>(map.starts.size() - 1);
    const FloatLanes level = hn::Min(hn::Max(wanted, all(0.0F)), all(static_cast<float>(last)));
    const IntegerLanes finer = hn::ConvertTo(d, level);
    const FloatLanes coarser_share = level - hn::ConvertTo(Floats(), finer);
    const auto is_nearest = level <= all(sampler.texture.nearest ? 0.0F : -1.0F);

    // V runs up from the bottom, and rows run down from the top.
    const FloatLanes across = wrapped(u.value, sampler.texture.wrap_u);
    const FloatLanes down = all(1.0F) - wrapped(v.value, sampler.texture.wrap_v);
    Lanes4 color = bilinear(sampler, finer, across, down, is_nearest);
    if (!hn::AllFalse(Floats(), coarser_share > all(0.0F))) {
        const IntegerLanes coarser = hn::Min(finer + hn::Set(d, 1), hn::Set(d, last));
        color = mix(color, bilinear(sampler, coarser, across, down, is_nearest), coarser_share);
    }
    const auto [red, green, blue] = scaled(xyz(color), all(1.0F / (255 * 255)));
    return {red, green, blue, color.w * all(1.0F / 255)};
}

}  // namespace sinew::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

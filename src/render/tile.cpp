#include "render/tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/tile.cpp"
#include <hwy/foreach_target.h>

#include "runtime/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::render::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using runtime::HWY_NAMESPACE::Floats;
using runtime::HWY_NAMESPACE::lane_count;
using runtime::HWY_NAMESPACE::Words;

// Each lane is a pixel of one row.
void cover_lanes(const Raster& raster, Index owner, Visibility& tile) {
    const Floats floats;
    const hn::RebindToSigned<Floats> whole;
    constexpr int step = lane_count;
    const Range columns = raster.columns().within(tile.origin.x, tile_side);
    const Range rows = raster.rows().within(tile.origin.y, tile_side);
    const int left = columns.first / step * step;
    const glm::ivec2 start = tile.origin + glm::ivec2(left, rows.first);
    const Vec2f slope = raster.nearness_slope();
    const auto owners = hn::Set(Words(), owner);

    for (std::size_t sample = 0; sample < sample_count; ++sample) {
        const auto [a, b, c] = raster.edges_from(start, sample);
        const auto across = [&](const Raster::PixelEdge& edge) HWY_ATTR {
            return hn::Iota(whole, 0) * hn::Set(whole, edge.per_column) +
                   hn::Set(whole, edge.value);
        };
        const auto in_row_a = across(a);
        const auto in_row_b = across(b);
        const auto in_row_c = across(c);
        const auto in_row =
            hn::MulAdd(hn::Iota(floats, 0), hn::Set(floats, slope.x),
                       hn::Set(floats, raster.nearness_at(Vec2(start) + sample_offset(sample))));
        for (int x = 0; left + x < columns.end; x += step) {
            auto side_a = in_row_a + hn::Set(whole, a.per_column * x);
            auto side_b = in_row_b + hn::Set(whole, b.per_column * x);
            auto side_c = in_row_c + hn::Set(whole, c.per_column * x);
            auto nearness = in_row + hn::Set(floats, slope.x * static_cast<float>(x));
            for (int y = rows.first; y < rows.end; ++y) {
                const int at = y * tile_side + left + x;
                const auto before = hn::Load(floats, &tile.nearness[sample][at]);
                const auto is_outside =
                    hn::RebindMask(floats, (side_a | side_b | side_c) < hn::Zero(whole));
                const auto wins = hn::AndNot(is_outside, nearness > before);
                hn::Store(hn::IfThenElse(wins, nearness, before), floats,
                          &tile.nearness[sample][at]);
                Index* own = &tile.owners[sample][at];
                hn::Store(
                    hn::IfThenElse(hn::RebindMask(Words(), wins), owners, hn::Load(Words(), own)),
                    Words(), own);
                side_a = side_a + hn::Set(whole, a.per_row);
                side_b = side_b + hn::Set(whole, b.per_row);
                side_c = side_c + hn::Set(whole, c.per_row);
                nearness = nearness + hn::Set(floats, slope.y);
            }
        }
    }
}

}  // namespace sinew::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::render {

HWY_EXPORT(cover_lanes);

void cover(const Raster& raster, Index owner, Visibility& tile) {
    HWY_DYNAMIC_DISPATCH(cover_lanes)(raster, owner, tile);
}

}  // namespace sinew::render
#endif

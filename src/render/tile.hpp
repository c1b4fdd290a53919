#pragma once

#include <array>
#include <vector>

#include "render/raster.hpp"

namespace sinew::render {

/// A square of the picture, small enough to stay in the processor's cache while it is drawn.
inline constexpr int tile_side = 32;
inline constexpr std::size_t tile_pixels = std::size_t{tile_side} * tile_side;

/// What is nearest at each sample of a tile.
struct Visibility {
    glm::ivec2 origin{0};  ///< The tile's top left pixel.
    /// For each sample, for each pixel. A nearness of 0 means that nothing is there.
    alignas(64) std::array<std::array<float, tile_pixels>, sample_count> nearness;
    alignas(64) std::array<std::array<Index, tile_pixels>, sample_count> owners;
};

/// Makes `owner` the owner of each sample at which the triangle is the nearest so far. It is the
/// SIMD form of `Raster::scan`, and covers exactly the same samples.
void cover(const Raster& raster, Index owner, Visibility& tile);

}  // namespace sinew::render

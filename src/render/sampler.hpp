#pragma once

#include <memory>
#include <vector>

#include "model/bitmap.hpp"
#include "sinew/model/material.hpp"

namespace sinew::render {

/// An image and its halvings, down to one texel. Each side of a level is half the last, rounded
/// down. A texel is red, green, blue and alpha from its lowest byte up. Its colours are the square
/// roots of linear values: nearly as fine as sRGB, and one multiplication to decode.
struct MipMap {
    std::int32_t width = 1;
    std::int32_t height = 1;
    std::vector<std::int32_t> starts;  ///< Of each level in `texels`.
    std::vector<std::uint32_t> texels;
};

/// `image` is sRGB, and must not be empty. Levels of more than `most_texels` are left out.
[[nodiscard]] MipMap make_mip_map(const Bitmap& image, std::size_t most_texels);

/// Puts the brightness of an opacity map into its alpha, unless it has alpha of its own.
void move_opacity_to_alpha(Bitmap& image);

/// An image, and how to read it.
struct Sampler {
    std::shared_ptr<const MipMap> image;
    Texture texture;
};

}  // namespace sinew::render

#pragma once

#include <memory>
#include <vector>

#include <glm/mat2x2.hpp>

#include "model/bitmap.hpp"
#include "sinew/model/material.hpp"

namespace sinew::render {

/// An sRGB image and its halvings, down to one texel.
struct MipMap {
    std::vector<Bitmap> levels;
};

/// `image` must not be empty. Levels of more than `most_texels` are left out.
[[nodiscard]] MipMap make_mip_map(Bitmap image, std::size_t most_texels);

/// Puts the brightness of an opacity map into its alpha, unless it has alpha of its own.
void move_opacity_to_alpha(Bitmap& image);

/// A UV, and how it changes from one pixel to the next.
struct UvFootprint {
    Vec2f uv{0.0F};
    Vec2f per_column{0.0F};
    Vec2f per_row{0.0F};
};

/// Reads an image in the way that a `Texture` describes.
class Sampler {
public:
    Sampler(std::shared_ptr<const MipMap> image, const Texture& texture);

    [[nodiscard]] Index uv_set() const { return texture_.uv_set; }

    /// Linear colour and straight alpha, filtered between texels and between levels.
    [[nodiscard]] Vec4f sample(const UvFootprint& footprint) const;

private:
    [[nodiscard]] Vec4f nearest(const Bitmap& level, Vec2f at) const;
    [[nodiscard]] Vec4f bilinear(const Bitmap& level, Vec2f at) const;

    std::shared_ptr<const MipMap> image_;
    Texture texture_;
    glm::mat2 scale_and_turn_;
};

}  // namespace sinew::render

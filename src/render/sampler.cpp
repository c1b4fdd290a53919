#include "render/sampler.hpp"

#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "render/srgb.hpp"

namespace sinew::render {
namespace {

/// A footprint is measured by its longer side, which blurs the shorter. This takes some back.
constexpr float sharpening_levels = 0.5F;

Vec4f texel(const Srgb& srgb, const Bitmap& image, std::size_t x, std::size_t y) {
    const std::uint8_t* at = &image.rgba[4 * (y * image.width + x)];
    return {srgb.decode(at[0]), srgb.decode(at[1]), srgb.decode(at[2]),
            static_cast<float>(at[3]) * (1.0F / 255)};
}

/// Each texel is the mean of two by two, or of up to three by three where a side is odd.
Bitmap halved(const Bitmap& image) {
    const Srgb& srgb = Srgb::tables();
    Bitmap half{std::max<std::size_t>(image.width / 2, 1),
                std::max<std::size_t>(image.height / 2, 1)};
    half.rgba.resize(4 * half.width * half.height);
    std::uint8_t* out = half.rgba.data();
    for (std::size_t y = 0; y < half.height; ++y) {
        const std::size_t top = y * image.height / half.height;
        const std::size_t bottom = (y + 1) * image.height / half.height;
        std::size_t left = 0;
        for (std::size_t x = 0; x < half.width; ++x) {
            const std::size_t right = (x + 1) * image.width / half.width;
            Vec4f sum(0.0F);
            for (std::size_t row = top; row < bottom; ++row) {
                for (std::size_t at = left; at < right; ++at) sum += texel(srgb, image, at, row);
            }
            const Vec4f mean = sum / static_cast<float>((bottom - top) * (right - left));
            for (int channel = 0; channel < 3; ++channel) *out++ = srgb.encode(mean[channel]);
            *out++ = static_cast<std::uint8_t>(std::lround(mean.a * 255));
            left = right;
        }
    }
    return half;
}

/// Brings any coordinate, NaN too, into the range from 0 to 1.
float wrapped(float coordinate, Wrap wrap) {
    if (wrap == Wrap::repeat) coordinate -= std::floor(coordinate);
    if (wrap == Wrap::mirror) {
        coordinate = 1 - std::abs(coordinate - 2 * std::floor(coordinate / 2) - 1);
    }
    return coordinate > 0 ? std::min(coordinate, 1.0F) : 0;
}

/// The two texels whose centres lie either side of a coordinate.
struct Neighbours {
    std::size_t first;
    std::size_t second;
    float second_share;
};

Neighbours neighbours(float coordinate, std::size_t size, Wrap wrap) {
    const float shifted = coordinate * static_cast<float>(size) + 0.5F;
    const auto after = std::min(static_cast<std::size_t>(shifted), size);
    const std::size_t before_start = wrap == Wrap::repeat ? size - 1 : 0;
    const std::size_t past_end = wrap == Wrap::repeat ? 0 : size - 1;
    return {after == 0 ? before_start : after - 1, after == size ? past_end : after,
            shifted - static_cast<float>(after)};
}

glm::mat2 scale_and_turn(const Texture& texture) {
    const double cosine = std::cos(texture.uv_rotation);
    const double sine = std::sin(texture.uv_rotation);
    return {Vec2f(Vec2(cosine, sine) * texture.uv_scale.x),
            Vec2f(Vec2(-sine, cosine) * texture.uv_scale.y)};
}

}  // namespace

MipMap make_mip_map(Bitmap image, std::size_t most_texels) {
    MipMap map;
    while (image.width * image.height > 1) {
        Bitmap half = halved(image);
        if (image.width * image.height <= most_texels) map.levels.push_back(std::move(image));
        image = std::move(half);
    }
    map.levels.push_back(std::move(image));
    return map;
}

void move_opacity_to_alpha(Bitmap& image) {
    Bytes& rgba = image.rgba;
    for (std::size_t at = 0; at < rgba.size(); at += 4) {
        if (rgba[at + 3] != 255) return;
    }
    for (std::size_t at = 0; at < rgba.size(); at += 4) {
        rgba[at + 3] = static_cast<std::uint8_t>((rgba[at] + rgba[at + 1] + rgba[at + 2]) / 3);
    }
}

Sampler::Sampler(std::shared_ptr<const MipMap> image, const Texture& texture)
    : image_(std::move(image)), texture_(texture), scale_and_turn_(scale_and_turn(texture)) {}

Vec4f Sampler::sample(const UvFootprint& footprint) const {
    const std::vector<Bitmap>& levels = image_->levels;
    const Vec2f uv = scale_and_turn_ * footprint.uv + Vec2f(texture_.uv_offset);
    // V runs up from the bottom, and rows run down from the top.
    const Vec2f at(wrapped(uv.x, texture_.wrap_u), 1 - wrapped(uv.y, texture_.wrap_v));

    const Vec2f size(levels[0].width, levels[0].height);
    const Vec2f across = scale_and_turn_ * footprint.per_column * size;
    const Vec2f down = scale_and_turn_ * footprint.per_row * size;
    const float texels_squared = std::max(glm::dot(across, across), glm::dot(down, down));
    const float level = std::log2(texels_squared) / 2 - sharpening_levels;

    if (!(level > 0)) return texture_.nearest ? nearest(levels[0], at) : bilinear(levels[0], at);
    if (level >= static_cast<float>(levels.size() - 1)) return bilinear(levels.back(), at);
    const auto finer = static_cast<std::size_t>(level);
    return glm::mix(bilinear(levels[finer], at), bilinear(levels[finer + 1], at),
                    level - static_cast<float>(finer));
}

Vec4f Sampler::nearest(const Bitmap& level, Vec2f at) const {
    const Vec2f scaled = at * Vec2f(level.width, level.height);
    return texel(Srgb::tables(), level,
                 std::min(static_cast<std::size_t>(scaled.x), level.width - 1),
                 std::min(static_cast<std::size_t>(scaled.y), level.height - 1));
}

Vec4f Sampler::bilinear(const Bitmap& level, Vec2f at) const {
    const Srgb& srgb = Srgb::tables();
    const Neighbours x = neighbours(at.x, level.width, texture_.wrap_u);
    const Neighbours y = neighbours(at.y, level.height, texture_.wrap_v);
    const auto along = [&](std::size_t row) {
        return glm::mix(texel(srgb, level, x.first, row), texel(srgb, level, x.second, row),
                        x.second_share);
    };
    return glm::mix(along(y.first), along(y.second), y.second_share);
}

}  // namespace sinew::render

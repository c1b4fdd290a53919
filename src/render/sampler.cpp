#include "render/sampler.hpp"

#include <cmath>

#include "render/srgb.hpp"

namespace sinew::render {
namespace {

struct Level {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<std::uint32_t> texels;
};

std::uint32_t to_byte(float share) {
    return static_cast<std::uint32_t>(std::lrint(share * 255));
}

Level first_level(const Bitmap& image) {
    std::array<std::uint32_t, 256> roots{};
    for (std::size_t byte = 0; byte < roots.size(); ++byte)
        roots[byte] = to_byte(std::sqrt(Srgb::tables().decode(static_cast<std::uint8_t>(byte))));
    Level level{image.width, image.height, std::vector<std::uint32_t>(image.width * image.height)};
    const std::uint8_t* rgba = image.rgba.data();
    for (std::uint32_t& texel : level.texels) {
        texel = roots[rgba[0]] | roots[rgba[1]] << 8U | roots[rgba[2]] << 16U |
                std::uint32_t{rgba[3]} << 24U;
        rgba += 4;
    }
    return level;
}

std::uint32_t mean_of(const Level& level, glm::vec<2, std::size_t> from,
                      glm::vec<2, std::size_t> to) {
    Vec4f sum(0.0F);
    for (std::size_t y = from.y; y < to.y; ++y) {
        for (std::size_t x = from.x; x < to.x; ++x) {
            const std::uint32_t texel = level.texels[y * level.width + x];
            const Vec4f parts(texel & 255U, texel >> 8U & 255U, texel >> 16U & 255U, texel >> 24U);
            sum += parts * Vec4f(Vec3f(parts), 255);
        }
    }
    const Vec4f mean = sum / (255.0F * 255 * static_cast<float>((to.x - from.x) * (to.y - from.y)));
    return to_byte(std::sqrt(mean.r)) | to_byte(std::sqrt(mean.g)) << 8U |
           to_byte(std::sqrt(mean.b)) << 16U | to_byte(mean.a) << 24U;
}

/// Each texel is the mean of two by two, or of up to three by three where a side is odd.
Level halved(const Level& level) {
    Level half{std::max<std::size_t>(level.width / 2, 1),
               std::max<std::size_t>(level.height / 2, 1)};
    half.texels.reserve(half.width * half.height);
    for (std::size_t y = 0; y < half.height; ++y) {
        glm::vec<2, std::size_t> from(0, y * level.height / half.height);
        glm::vec<2, std::size_t> to(0, (y + 1) * level.height / half.height);
        for (std::size_t x = 0; x < half.width; ++x, from.x = to.x) {
            to.x = (x + 1) * level.width / half.width;
            half.texels.push_back(mean_of(level, from, to));
        }
    }
    return half;
}

}  // namespace

MipMap make_mip_map(const Bitmap& image, std::size_t most_texels) {
    Level level = first_level(image);
    while (level.texels.size() > std::max<std::size_t>(most_texels, 1)) level = halved(level);
    MipMap map{static_cast<std::int32_t>(level.width), static_cast<std::int32_t>(level.height)};
    while (true) {
        map.starts.push_back(static_cast<std::int32_t>(map.texels.size()));
        map.texels.insert(map.texels.end(), level.texels.begin(), level.texels.end());
        if (level.texels.size() == 1) return map;
        level = halved(level);
    }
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

}  // namespace sinew::render

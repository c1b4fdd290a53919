#include "formats/gltf/texture_images.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "image/image.hpp"
#include "io/bytes.hpp"

namespace sinew::gltf {
namespace {

constexpr std::size_t green = 1;
constexpr std::size_t blue = 2;
constexpr std::size_t alpha = 3;

/// The channel into which a map of one value a pixel goes.
std::optional<std::size_t> channel_of(TextureRole role) {
    if (role == TextureRole::opacity) return alpha;
    if (role == TextureRole::roughness) return green;
    if (role == TextureRole::metallic) return blue;
    return {};
}

/// Whether it is in an extension's format, or a PNG or JPEG that has its end marker. Decoding it to
/// be sure would often take longer than all the rest of a conversion.
bool can_go_as_it_is(const Image& image) {
    if (extension_format(image) != nullptr) return true;
    const ImageFormat format = image_format(image.bytes);
    if (format != ImageFormat::png && format != ImageFormat::jpeg) return false;
    return as_text(image.bytes).rfind(format == ImageFormat::png ? "IEND" : "\xFF\xD9") !=
           std::string_view::npos;
}

std::optional<Bitmap> try_decode(const Image& image, Report& report) {
    std::string cause = "it is missing";
    try {
        if (!image.bytes.empty()) return decode_image(image.bytes);
    } catch (const Error& error) {
        cause = error.cause();
    }
    report.warn("skipped-image",
                fmt::format("the image {} is left out: {}", in_quotes(image.name), cause));
    return {};
}

void multiply(std::uint8_t& value, unsigned factor) {
    value = static_cast<std::uint8_t>((value * factor + 127) / 255);
}

/// A smaller map is stretched over the result.
void multiply_into(Bitmap& result, const Bitmap& map, TextureRole role) {
    const std::optional<std::size_t> channel = channel_of(role);
    const bool from_alpha = role == TextureRole::opacity && has_alpha(map);
    for (std::size_t y = 0; y < result.height; ++y) {
        const std::size_t row = y * map.height / result.height * map.width;
        for (std::size_t x = 0; x < result.width; ++x) {
            const std::uint8_t* from = &map.rgba[4 * (row + x * map.width / result.width)];
            std::uint8_t* to = &result.rgba[4 * (y * result.width + x)];
            if (channel) {
                multiply(to[*channel],
                         from_alpha ? from[alpha] : (from[0] + from[1] + from[2]) / 3);
            } else {
                for (std::size_t c = 0; c < 4; ++c) multiply(to[c], from[c]);
            }
        }
    }
}

}  // namespace

bool lie_alike(const Texture& a, const Texture& b) {
    return a.uv_set == b.uv_set && a.uv_scale == b.uv_scale && a.uv_rotation == b.uv_rotation &&
           a.uv_offset == b.uv_offset;
}

SourceMaps maps_in(const Material& material, std::initializer_list<TextureRole> roles,
                   Report& report) {
    SourceMaps maps;
    for (const TextureRole role : roles) {
        const Texture* texture = material.texture(role);
        if (texture == nullptr) continue;
        if (maps.lead == nullptr) maps.lead = texture;
        if (!lie_alike(*maps.lead, *texture)) {
            report.warn("packed-texture",
                        "maps that glTF packs into one image take the UVs of the first");
        }
        maps.sources.push_back({texture->image, role});
    }
    return maps;
}

const ExtensionFormat* extension_format(const Image& image) {
    static constexpr ExtensionFormat webp{"webp", "EXT_texture_webp"};
    static constexpr ExtensionFormat ktx2{"ktx2", "KHR_texture_basisu"};
    static constexpr ExtensionFormat avif{"avif", "EXT_texture_avif"};
    const std::string_view start = as_text(image.bytes).substr(0, 64);
    if (image_format(image.bytes) == ImageFormat::webp) return &webp;
    if (start.starts_with("\xABKTX 20\xBB\r\n\x1A\n")) return &ktx2;
    // The brand may be the file's own or one of those that it is compatible with.
    if (start.find("ftyp") == 4 && start.find("avif") != std::string_view::npos) return &avif;
    return nullptr;
}

std::string mime_type(const Image& image) {
    if (const ExtensionFormat* format = extension_format(image))
        return fmt::format("image/{}", format->name);
    return image_format(image.bytes) == ImageFormat::png ? "image/png" : "image/jpeg";
}

std::optional<Image> make_texture_image(std::span<const Image> images,
                                        std::span<const SourceMap> sources, Report& report) {
    const Image& first = images[sources[0].image];
    const bool first_can_go = !channel_of(sources[0].role) && can_go_as_it_is(first);
    if (sources.size() == 1 && first_can_go) return first;

    std::vector<std::pair<Bitmap, SourceMap>> maps;
    Bitmap result;
    for (const SourceMap& source : sources) {
        // A colour map that is also the opacity map has its alpha in place already.
        const bool repeats_alpha = source.role == TextureRole::opacity && !maps.empty() &&
                                   maps[0].second.image == source.image && has_alpha(maps[0].first);
        auto map = repeats_alpha ? std::nullopt : try_decode(images[source.image], report);
        if (!map) continue;
        result.width = std::max(result.width, map->width);
        result.height = std::max(result.height, map->height);
        maps.emplace_back(std::move(*map), source);
    }
    if (maps.empty()) return {};
    if (maps.size() == 1 && maps[0].second == sources[0] && first_can_go) return first;

    // Stretching a wide map and a tall one over each other must not ask for more than any image
    // may.
    if (result.width * result.height > Limits{}.image_pixels) {
        result = {maps[0].first.width, maps[0].first.height, {}};
    }
    result.rgba.assign(4 * result.width * result.height, 255);
    for (const auto& [map, source] : maps) multiply_into(result, map, source.role);
    return Image{images[maps[0].second.image].name, encode_png(result)};
}

}  // namespace sinew::gltf

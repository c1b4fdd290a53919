#pragma once

#include <optional>
#include <span>

#include "sinew/model/material.hpp"
#include "sinew/model/report.hpp"

namespace sinew::gltf {

/// One of the images that go into a glTF texture.
struct SourceMap {
    Index image = no_index;
    TextureRole role = TextureRole::base_color;

    auto operator<=>(const SourceMap&) const = default;
};

/// Whether two textures have the same UV set and transform.
bool lie_alike(const Texture& a, const Texture& b);

struct SourceMaps {
    const Texture* lead = nullptr;  ///< The first, if there is any. All take its placement.
    std::vector<SourceMap> sources;
};

/// The material's maps in the roles that share one glTF texture.
SourceMaps maps_in(const Material& material, std::initializer_list<TextureRole> roles,
                   Report& report);

/// A kind of image that only an extension allows.
struct ExtensionFormat {
    std::string_view name;  ///< As in a file's name and a media type.
    const char* extension;
};

/// Null for any other image.
const ExtensionFormat* extension_format(const Image& image);

/// Of an image that `make_texture_image` gave.
std::string mime_type(const Image& image);

/// Makes a PNG or JPEG, unless one image can go as it is. An opacity, roughness or metallic map
/// multiplies the one channel in which glTF looks for it, and any other map all four. Images that
/// are missing or cannot be decoded are reported and passed over; the result is empty if none is
/// left.
std::optional<Image> make_texture_image(std::span<const Image> images,
                                        std::span<const SourceMap> sources, Report& report);

}  // namespace sinew::gltf

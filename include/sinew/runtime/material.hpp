#pragma once

#include "sinew/runtime/basics.hpp"

/// Materials as they lie in a `.sinew`. The runtime only hands them over; a renderer uses them.
namespace sinew::runtime {

/// A picture file that textures use.
struct Image {
    Text name;  ///< Its path as the source gave it, or a label.
    /// The file, such as a PNG. None if it was not found, or if `name` is a file beside this one.
    Array<std::uint8_t> bytes;
};

enum class TextureRole : std::uint8_t {
    base_color,          ///< sRGB, with opacity in alpha.
    opacity,             ///< Alpha if the image has any, else brightness.
    normal,              ///< In tangent space.
    metallic_roughness,  ///< Roughness in green and metalness in blue.
    metallic,
    roughness,
    occlusion,
    emissive,
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

struct Texture {
    TextureRole role;
    Wrap wrap_u;
    Wrap wrap_v;
    std::uint8_t nearest;  ///< 1 if it is magnified without filtering, else 0.
    std::uint32_t image;
    std::uint32_t uv_set;  ///< A mesh with fewer sets uses its first.
    float strength;        ///< Of a normal or occlusion map.

    /// A UV is scaled, turned counter-clockwise (in radians) and then offset.
    Float2 uv_scale;
    float uv_rotation;
    Float2 uv_offset;
};

enum class AlphaMode : std::uint16_t { opaque, mask, blend };

/// A metal/roughness material. Colours are linear, and each value multiplies its texture.
struct Material {
    Text name;
    Float4 base_color;
    Float3 emissive;
    float metallic;
    float roughness;
    float alpha_cutoff;
    AlphaMode alpha_mode;
    std::uint8_t double_sided;  ///< 0 or 1.
    std::uint8_t unlit;         ///< 0 or 1.
    Array<Texture> textures;
};

}  // namespace sinew::runtime

#pragma once

#include <array>
#include <cmath>
#include <string_view>

#include "sinew/model/character.hpp"

/// The numbers, words and conventions that the reader and the writer share.
namespace sinew::gltf {

/// An accessor's `componentType`. These and the other numbers are OpenGL's.
enum class Component {
    int8 = 5120,
    uint8 = 5121,
    int16 = 5122,
    uint16 = 5123,
    uint32 = 5125,
    float32 = 5126,
};

/// 0 for a number that names no type.
constexpr std::size_t size_of(Component component) {
    switch (component) {
        case Component::int8:
        case Component::uint8:
            return 1;
        case Component::int16:
        case Component::uint16:
            return 2;
        case Component::uint32:
        case Component::float32:
            return 4;
    }
    return 0;
}

constexpr bool is_signed(Component component) {
    return component == Component::int8 || component == Component::int16;
}

/// The integer that stands for 1 where it is normalised.
constexpr double largest_of(Component component) {
    return static_cast<double>((1ULL << (8 * size_of(component) - (is_signed(component) ? 1 : 0))) -
                               1);
}

struct AttributeFormat {
    std::size_t width = 4;
    Component component = Component::float32;
    bool normalized = false;
};

/// A custom attribute is a colour set in the model. Components that it lacks are these.
inline constexpr Vec4f custom_fill{0, 0, 0, 1};

/// An accessor's `type`, for 1, 2, 3, 4 or 16 numbers an element.
constexpr std::string_view type_of_width(std::size_t width) {
    constexpr std::array<std::string_view, 4> vectors{"SCALAR", "VEC2", "VEC3", "VEC4"};
    return width == 16 ? "MAT4" : vectors.at(width - 1);
}

inline constexpr std::size_t nearest_filter = 9728;

/// Each list is in the order of its enum.
inline constexpr std::array<std::size_t, 3> wrap_codes{10497, 33071, 33648};
inline constexpr std::array<std::string_view, 3> alpha_mode_words{"OPAQUE", "MASK", "BLEND"};
inline constexpr std::array<std::string_view, 3> interpolation_words{"STEP", "LINEAR",
                                                                     "CUBICSPLINE"};
inline constexpr std::array<std::string_view, 3> node_kind_words{"plain", "bone", "helper"};
inline constexpr std::array<std::string_view, 3> method_words{"linear", "dual_quaternion",
                                                              "blended"};

template <class Enum>
std::string_view word_for(Enum value, const std::array<std::string_view, 3>& words) {
    return words.at(static_cast<std::size_t>(value));
}

inline constexpr const char* glossiness_extension = "KHR_materials_pbrSpecularGlossiness";
inline constexpr const char* instancing_extension = "EXT_mesh_gpu_instancing";
inline constexpr const char* meshopt_extension = "EXT_meshopt_compression";
inline constexpr const char* quantization_extension = "KHR_mesh_quantization";
inline constexpr const char* pointer_extension = "KHR_animation_pointer";
inline constexpr const char* visibility_extension = "KHR_node_visibility";

/// What follows `/nodes/<index>/` in a pointer to a node's visibility.
inline constexpr std::string_view visibility_path = "extensions/KHR_node_visibility/visible";

/// The vertex attribute that holds `Skin::dual_quaternion_share`.
inline constexpr const char* share_attribute = "_DUAL_QUATERNION_SHARE";

/// glTF's V runs down from the top of an image, and Sinew's up from the bottom.
inline Vec2f flip_v(Vec2f uv) {
    return {uv.x, 1 - uv.y};
}

/// Flipping V on both sides of a texture transform changes only its offset, by this much beyond
/// the flip of the offset itself.
inline Vec2 flipped_offset_shift(const Texture& texture) {
    return texture.uv_scale.y * Vec2(std::sin(texture.uv_rotation), -std::cos(texture.uv_rotation));
}

}  // namespace sinew::gltf

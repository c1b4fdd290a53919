#pragma once

#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/material.hpp"
#include "sinew/runtime/mesh.hpp"

namespace sinew::runtime {

/// The first 8 bytes of every `.sinew`, of any version.
inline constexpr std::string_view file_signature = "\x89SINEW\r\n";

/// The latest version that this runtime reads. It reads all earlier ones too.
inline constexpr std::uint32_t file_version = 2;

/// A file's address must be a multiple of this, as memory from `new` or `malloc` is.
inline constexpr std::size_t file_alignment = 8;

enum class NodeKind : std::uint8_t {
    plain,
    bone,    ///< The source calls it a bone. A node of any kind can be a joint of a skin.
    helper,  ///< Added on reading the source, to hold what one transform cannot.
};

/// A mesh placed on a node.
struct Instance {
    std::uint32_t node;
    std::uint32_t mesh;
    std::uint32_t visible;  ///< 0 or 1.
};

/// The first node with this name, or `no_index`.
[[nodiscard]] std::uint32_t find_node(const Asset& asset, std::string_view name);

/// Where the weight of a morph with this name is among those of a pose, or `no_index`. Several
/// meshes may have one: it gives the first place that is not below `from`.
[[nodiscard]] std::uint32_t find_morph(const Asset& asset, std::string_view name,
                                       std::uint32_t from = 0);

}  // namespace sinew::runtime

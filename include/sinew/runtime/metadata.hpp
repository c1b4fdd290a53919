#pragma once

#include "sinew/runtime/asset.hpp"

/// What a file says about a character, beside its shape and motion.
namespace sinew::runtime {

/// The node that has a humanoid role, named as in VRM 1.0: `hips`, `head`, `leftFoot` and so on.
/// It is `no_index` if there is none, as in a file converted without `--humanoid` or `--map`.
[[nodiscard]] std::uint32_t find_role(const Asset& asset, std::string_view role);

/// The credit that the source carried. It may be empty.
[[nodiscard]] std::string_view copyright(const Asset& asset);

enum class PropertyOwner : std::uint16_t { scene, node, mesh, material, clip };

/// A custom property of the source, such as a member of glTF's `extras`.
struct Property {
    PropertyOwner owner;
    std::uint16_t is_text;  ///< If 1, `value` is plain text. If 0 it is JSON, such as `0.5`.
    std::uint32_t index;    ///< Of the node, mesh, material or clip. It is 0 for the scene.
    Text name;
    Text value;
};

/// By ascending owner, and then index.
[[nodiscard]] std::span<const Property> properties(const Asset& asset);

}  // namespace sinew::runtime

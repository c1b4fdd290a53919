#pragma once

#include <array>
#include <string_view>

/// What USD has no place for is JSON in a prim's `customData`, under `sinew`:
///
/// - any prim: `properties`
/// - the top prim: `scene {properties}` and `clip {name, start, loop, events, properties}`
/// - a Skeleton: `joints`, by path, each `{name, kind, properties}`, or `{is_rebind}` for a joint
///   that only gives its parent a second bind
/// - a BlendShape: `has_added_shape`, if its main shape only lies on the line of its in-betweens
/// - a Mesh: `mesh {name, skin, sets, properties}`, where `sets` has the names of primvars, and the
///   `joint` that it stands on
namespace sinew::usd {

/// In the order of `NodeKind`.
inline constexpr std::array<std::string_view, 3> node_kind_words{"plain", "bone", "helper"};
/// In the order of `Wrap`.
inline constexpr std::array<std::string_view, 3> wrap_words{"repeat", "clamp", "mirror"};

}  // namespace sinew::usd

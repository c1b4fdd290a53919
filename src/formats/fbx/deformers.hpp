#pragma once

#include <unordered_map>

#include "formats/fbx/settings.hpp"
#include "formats/input.hpp"

namespace sinew::fbx {

using NodeOfModel = std::unordered_map<const Object*, Index>;

/// The skin on a geometry of `point_count` points, if it has one with a joint.
std::optional<Skin> read_skin(const Object& geometry, std::size_t point_count,
                              const NodeOfModel& node_of_model, Input& input);

/// A morph, and the properties that may animate its weight in percent, the likelier first.
struct BlendChannel {
    Morph morph;
    std::vector<Link> drivers;
};

std::vector<BlendChannel> read_blend_channels(const Object& geometry, std::size_t point_count,
                                              const Settings& settings, Input& input);

}  // namespace sinew::fbx

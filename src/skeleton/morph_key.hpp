#pragma once

#include "skeleton/node_finder.hpp"

namespace sinew {

/// What all spellings of a morph's name have in common. Maya puts a deformer's name before a
/// morph's in an FBX: `blendShape1.smile`.
inline std::string morph_key(std::string_view name) {
    const std::string own = unescape_name(name);
    const bool has_deformer = normalized_name(own).starts_with("blendshape");
    return normalized_name(has_deformer ? own.substr(own.find('.') + 1) : own);
}

}  // namespace sinew

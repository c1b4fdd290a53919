#pragma once

#include <functional>

#include <nlohmann/json.hpp>

#include "avatar/settings.hpp"

/// Between the indices of a file and the names of `avatar::Settings`.
namespace sinew::vrm {

using nlohmann::json;

inline constexpr const char* old_extension = "VRM";

/// What a reference to a node or a `material` becomes, or null if that is not there.
using Lookup = std::function<json(std::string_view key, const json& reference)>;

/// Changes the references in the VRM Consortium's members of `extensions`. An object that loses
/// its reference becomes null, so that arrays keep their numbering. Returns how many were lost.
std::size_t translate_references(json& extensions, const Lookup& lookup);

/// Whether it is one of the VRM Consortium's, whose keys for references are known.
inline bool is_consortium_extension(std::string_view name) {
    return name.starts_with("VRMC_");
}

}  // namespace sinew::vrm

#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "sinew/model/basics.hpp"

namespace sinew {

using Json = nlohmann::ordered_json;

inline Json to_json(const Vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

/// A root's parent is -1.
inline Json index_json(Index index) {
    return index == no_index ? Json(-1) : Json(index);
}

inline std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace sinew

#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "sinew/model/basics.hpp"

namespace sinew {

using JsonValue = nlohmann::ordered_json;

inline JsonValue to_json(const Vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

/// A root's parent is -1.
inline JsonValue index_json(Index index) {
    return index == no_index ? JsonValue(-1) : JsonValue(index);
}

inline std::string json_text(const JsonValue& json) {
    return json.dump(2, ' ', false, JsonValue::error_handler_t::replace) + "\n";
}

}  // namespace sinew

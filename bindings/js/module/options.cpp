#include "options.hpp"

#include <algorithm>
#include <concepts>
#include <functional>
#include <limits>

namespace sinew::js {
namespace {

using js::read_value;

void require_kind(bool is_right, const std::string& name, const std::string& kind) {
    if (!is_right)
        throw Error(ErrorCode::usage, name + " has a value that it cannot take",
                    "Give " + kind + ".");
}

void read_value(const Json& json, const std::string& name, bool& value) {
    require_kind(json.is_boolean(), name, "true or false");
    value = json;
}

void read_value(const Json& json, const std::string& name, double& value) {
    require_kind(json.is_number(), name, "a finite number");
    value = json;
}

void read_value(const Json& json, const std::string& name, std::unsigned_integral auto& value) {
    const std::uint64_t most = std::numeric_limits<std::remove_cvref_t<decltype(value)>>::max();
    require_kind(json.is_number_unsigned() && json.get<std::uint64_t>() <= most, name,
                 "a whole number from 0 to " + std::to_string(most));
    json.get_to(value);
}

void read_value(const Json& json, const std::string& name, std::string& value) {
    require_kind(json.is_string(), name, "a string");
    json.get_to(value);
}

void read_value(const Json& json, const std::string& name, std::vector<std::string>& values) {
    require_kind(json.is_array(), name, "an array of strings");
    for (const Json& item : json) read_value(item, name, values.emplace_back());
}

/// In the order of each enumeration.
std::vector<std::string> choices_of(Axis /*type*/) {
    return {"plus_x", "minus_x", "plus_y", "minus_y", "plus_z", "minus_z"};
}
std::vector<std::string> choices_of(Handedness /*type*/) {
    return {"right", "left"};
}
std::vector<std::string> choices_of(RootMotion /*type*/) {
    return {"keep", "strip", "ground"};
}
std::vector<std::string> choices_of(TextureFormat /*type*/) {
    return {"png", "jpeg", "webp"};
}

template <class Choice>
    requires std::is_enum_v<Choice>
void read_value(const Json& json, const std::string& name, Choice& value) {
    const std::vector<std::string> choices = choices_of(Choice());
    const auto found = std::ranges::find(choices, json.is_string() ? json.get<std::string>() : "");
    require_kind(found != choices.end(), name, "one of " + Json(choices).dump());
    value = static_cast<Choice>(found - choices.begin());
}

template <class Value>
void read_value(const Json& json, const std::string& name, std::optional<Value>& value) {
    read_value(json, name, value.emplace());
}

/// A key of an object, and the field that it sets.
struct Field {
    template <class Value>
    Field(std::string name, Value& value);

    std::string key;
    std::function<void(const Json& json, const std::string& name)> read;
};

void read_fields(const Json& json, const std::string& name, const std::vector<Field>& fields) {
    require_kind(json.is_object(), name, "an object");
    for (const auto& item : json.items()) {
        const auto field = std::ranges::find(fields, item.key(), &Field::key);
        const std::string path = name + "." + item.key();
        if (field == fields.end()) {
            Json keys;
            for (const Field& known : fields) keys.push_back(known.key);
            throw Error(ErrorCode::usage, "there is no " + path, "Use one of " + keys.dump() + ".");
        }
        field->read(item.value(), path);
    }
}

void read_value(const Json& json, const std::string& name, Limits& limits) {
    read_fields(json, name,
                {{"file_bytes", limits.file_bytes},
                 {"expansion_bytes", limits.expansion_bytes},
                 {"expansion_ratio", limits.expansion_ratio},
                 {"nesting", limits.nesting},
                 {"image_pixels", limits.image_pixels},
                 {"nodes", limits.nodes},
                 {"node_depth", limits.node_depth},
                 {"points", limits.points},
                 {"clips", limits.clips},
                 {"clip_seconds", limits.clip_seconds}});
}

void read_value(const Json& json, const std::string& name, SpaceRequest& space) {
    read_fields(json, name,
                {{"up", space.up},
                 {"forward", space.forward},
                 {"handedness", space.handedness},
                 {"metres_per_unit", space.metres_per_unit},
                 {"flip_v", space.flip_v}});
}

void read_value(const Json& json, const std::string& name, WriteOptions& options) {
    read_fields(json, name,
                {{"tolerance", options.tolerance},
                 {"space", options.space},
                 {"compress", options.compress}});
}

void read_value(const Json& json, const std::string& name, Edits& edits) {
    read_fields(json, name,
                {{"trim", edits.trim},
                 {"root_motion", edits.root_motion},
                 {"prune_joints", edits.prune_joints},
                 {"kept_joints", edits.kept_joints},
                 {"rate", edits.rate},
                 {"thin", edits.thin},
                 {"drop_meshes", edits.drop_meshes},
                 {"drop_controls", edits.drop_controls},
                 {"loops", edits.loops}});
}

void read_value(const Json& json, const std::string& name, TextureOptions& options) {
    read_fields(json, name,
                {{"max_size", options.max_size},
                 {"format", options.format},
                 {"tangents", options.tangents}});
}

// It comes last, to see every `read_value`.
template <class Value>
Field::Field(std::string name, Value& value)
    : key(std::move(name)),
      read([&value](const Json& json, const std::string& path) { read_value(json, path, value); }) {
}

}  // namespace

void read_value(const Json& json, const std::string& name, ReadOptions& options) {
    read_fields(json, name,
                {{"limits", options.limits},
                 {"input_up", options.input_up},
                 {"input_scale", options.input_scale},
                 {"code_page", options.code_page},
                 {"whole_take", options.whole_take}});
}

void read_value(const Json& json, const std::string& name, ConvertOptions& options) {
    read_fields(json, name,
                {{"read", options.read},
                 {"write", options.write},
                 {"clips", options.clips},
                 {"max_influences", options.max_influences},
                 {"verify", options.verify},
                 {"tolerance", options.tolerance},
                 {"strict", options.strict},
                 {"edits", options.edits},
                 {"textures", options.textures},
                 {"join_meshes", options.join_meshes},
                 {"max_joints", options.max_joints}});
}

void read_value(const Json& json, const std::string& name, CheckOptions& options) {
    read_fields(json, name,
                {{"ignore", options.ignore}, {"max_influences", options.max_influences}});
}

void read_value(const Json& json, const std::string& name, FixOptions& options) {
    read_fields(json, name, {{"check", options.check}, {"rules", options.rules}});
}

void read_value(const Json& json, const std::string& name, DiffOptions& options) {
    read_fields(json, name,
                {{"tolerance", options.tolerance},
                 {"quick", options.quick},
                 {"meshes", options.meshes},
                 {"clips", options.clips},
                 {"surface", options.surface}});
}

void read_value(const Json& json, const std::string& name, Moment& moment) {
    read_fields(json, name,
                {{"clip", moment.clip},
                 {"seconds", moment.seconds},
                 {"frame", moment.frame},
                 {"bind_pose", moment.bind_pose}});
}

}  // namespace sinew::js

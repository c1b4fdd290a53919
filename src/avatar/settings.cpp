#include "avatar/settings.hpp"

#include <nlohmann/json.hpp>

#include "edit/vrm_properties.hpp"
#include "model/math.hpp"

namespace sinew::avatar {
namespace {

Json settings_of(const Character& character) {
    const Property* property = scene_property(character, vrm_settings_name);
    return object_in(property == nullptr ? Property::Value() : property->value);
}

}  // namespace

Json object_in(const Property::Value& value) {
    // A format with no nested properties gives it back as text.
    const auto* nested = std::get_if<Property::Json>(&value);
    const auto* text = nested != nullptr ? &nested->text : std::get_if<std::string>(&value);
    return Json::parse(text != nullptr && text->starts_with('{') ? *text : "null", {});
}

bool has_settings(const Character& character) {
    return scene_property(character, vrm_settings_name) != nullptr;
}

void store_settings(Character& character, const nlohmann::json& settings) {
    set_scene_property(
        character, vrm_settings_name,
        Property::Json{settings.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)});
}

bool faces_backward(const Character& character) {
    const Mat3 space = vrm_space(character);
    return max_difference(Mat4(space / glm::length(space[0])), Mat4(half_turn)) < 1e-6;
}

Settings::Settings(const Character& character)
    : root_(settings_of(character)),
      finder_(character.nodes),
      node_count_(character.nodes.size()),
      space_(vrm_space(character)) {}

Json Settings::main() const {
    const Json avatar = root_.extension(avatar_extension);
    return avatar ? avatar : root_.extension(animation_extension);
}

Index Settings::node(const Json& name) const {
    return name ? node_named(name.text()) : no_index;
}

Index Settings::node_named(std::string_view name) const {
    const std::vector<Index> found = finder_.find(name);
    return found.size() == 1 ? found[0] : no_index;
}

std::vector<bool> Settings::named_nodes() const {
    std::vector<bool> is_named(node_count_);
    mark_nodes(root_, is_named);
    return is_named;
}

void Settings::mark_nodes(const Json& part, std::vector<bool>& is_named) const {
    if (part.is_array()) {
        for (const Json& item : part.items()) mark_nodes(item, is_named);
    }
    if (!part.is_object()) return;
    for (const std::string& key : part.keys()) {
        const Index found = is_node_key(key) && part[key].is_text() ? node(part[key]) : no_index;
        if (found != no_index) is_named[found] = true;
        mark_nodes(part[key], is_named);
    }
}

}  // namespace sinew::avatar

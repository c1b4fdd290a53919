#include "edit/vrm_properties.hpp"

#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "model/math.hpp"

namespace sinew {

const Property* scene_property(const Character& character, std::string_view name) {
    const auto found = std::ranges::find(character.properties, name, &Property::name);
    return found == character.properties.end() ? nullptr : &*found;
}

void set_scene_property(Character& character, std::string_view name, Property::Value value) {
    std::erase_if(character.properties, [&](const Property& one) { return one.name == name; });
    character.properties.push_back({std::string(name), std::move(value)});
}

Mat3 vrm_space(const Character& character) {
    const Property* property = scene_property(character, vrm_space_name);
    const auto* numbers =
        property == nullptr ? nullptr : std::get_if<std::vector<double>>(&property->value);
    if (numbers == nullptr || numbers->size() != 9) return Mat3(1.0);
    const Mat3 space = glm::make_mat3(numbers->data());
    return is_singular(Mat4(space)) ? Mat3(1.0) : space;
}

void set_vrm_space(Character& character, const Mat3& space) {
    const double* numbers = glm::value_ptr(space);
    set_scene_property(character, vrm_space_name, std::vector(numbers, numbers + 9));
}

void remove_vrm_settings(Character& character) {
    std::erase_if(character.properties, [](const Property& property) {
        return property.name == vrm_settings_name || property.name == vrm_space_name;
    });
}

std::vector<Property::Value> vrm_metas(const Character& character) {
    std::vector<Property::Value> metas;
    for (const Property& property : character.properties) {
        if (property.name.starts_with(vrm_meta_name)) metas.push_back(property.value);
    }
    return metas;
}

void add_vrm_meta(Character& character, Property::Value meta) {
    const std::vector<Property::Value> present = vrm_metas(character);
    if (std::ranges::count(present, meta) > 0) return;
    std::string name(vrm_meta_name);
    for (std::size_t number = present.size() + 1; scene_property(character, name) != nullptr;)
        name = std::string(vrm_meta_name) + '_' + std::to_string(number++);
    character.properties.push_back({std::move(name), std::move(meta)});
}

void add_vrm_terms(Character& character, const Character& more) {
    const std::vector<Property::Value> theirs = vrm_metas(more);
    if (theirs.empty() != vrm_metas(character).empty())
        add_vrm_meta(character, Property::Json{"{}"});
    for (const Property::Value& meta : theirs) add_vrm_meta(character, meta);
}

}  // namespace sinew

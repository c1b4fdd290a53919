#include "formats/gltf/extras.hpp"
#include "formats/gltf/read.hpp"

namespace sinew::gltf {

std::string words_of(const Json& value) {
    std::string words;
    for (const Json& item : value.is_array() ? value.items() : std::vector{value}) {
        if (item.is_text()) words.append(words.empty() ? "" : ", ").append(item.text());
    }
    return words;
}

Json default_scene(const Document& document) {
    const Json& root = document.root();
    return root["scene"] && root["scenes"].size() > 0 ? document.follow(root["scene"], "scenes")
                                                      : root["scenes"].item(0);
}

void read_scene(Document& document, Character& character) {
    const Json& root = document.root();
    const Json scene = default_scene(document);
    document.record.scene_name = words_of(scene["name"]);
    character.copyright = words_of(root["asset"]["copyright"]);
    character.properties = read_extras(scene, document.budget());

    std::set<std::string> names;
    for (const Property& property : character.properties) names.insert(property.name);
    for (const bool in_asset : {true, false}) {
        for (Property& property : read_extras(in_asset ? root["asset"] : root, document.budget())) {
            const PropertyPlace place{in_asset, property.name};
            while (!names.insert(property.name).second) {
                property.name.insert(0, in_asset ? "asset." : "file.");
                document.budget().spend(property.name.size(), 1, "custom properties");
            }
            document.record.places[property.name] = place;
            character.properties.push_back(std::move(property));
        }
    }
}

}  // namespace sinew::gltf

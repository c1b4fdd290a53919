#include <algorithm>
#include <map>

#include "formats/gltf/gltf.hpp"
#include "formats/gltf/texture_images.hpp"

namespace sinew::gltf {

void pack_maps(Character& character, Report& report) {
    std::vector<Image>& images = character.images;
    std::map<std::vector<SourceMap>, Index> made;
    const auto pack = [&](Material& material, std::initializer_list<TextureRole> roles) {
        const auto [lead, sources] = maps_in(material, roles, report);
        if (lead == nullptr || sources.back().role == *roles.begin()) return;
        const auto [entry, is_new] = made.try_emplace(sources, no_index);
        std::optional<Image> image =
            is_new ? make_texture_image(images, sources, report) : std::nullopt;
        if (image) {
            const bool is_unchanged = image->bytes == images[lead->image].bytes;
            entry->second = is_unchanged ? lead->image : static_cast<Index>(images.size());
            if (!is_unchanged) images.push_back(std::move(*image));
        }
        Texture packed = *lead;
        packed.role = *roles.begin();
        packed.image = entry->second;
        std::erase_if(material.textures, [&](const Texture& texture) {
            return std::ranges::count(roles, texture.role) > 0;
        });
        if (packed.image != no_index) material.textures.push_back(packed);
    };
    using enum TextureRole;
    for (Material& material : character.materials) {
        pack(material, {base_color, opacity});
        pack(material, {metallic_roughness, roughness, metallic});
    }
}

}  // namespace sinew::gltf

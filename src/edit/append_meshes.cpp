#include "edit/append_meshes.hpp"

#include <algorithm>
#include <tuple>

#include "edit/vrm_properties.hpp"

namespace sinew {
namespace {

bool is_same(const Image& a, const Image& b) {
    return a.bytes == b.bytes && (!a.bytes.empty() || a.name == b.name);
}

bool is_same(const Material& a, const Material& b) {
    const auto values = [](const Material& m) {
        return std::tie(m.name, m.base_color, m.metallic, m.roughness, m.emissive, m.alpha_mode,
                        m.alpha_cutoff, m.double_sided, m.unlit, m.properties);
    };
    const auto mapping = [](const Texture& t) {
        return std::tie(t.role, t.image, t.uv_set, t.wrap_u, t.wrap_v, t.nearest, t.strength,
                        t.uv_scale, t.uv_rotation, t.uv_offset);
    };
    return values(a) == values(b) &&
           std::ranges::equal(a.textures, b.textures, {}, mapping, mapping);
}

/// Returns where each of `more` is.
template <class Item>
std::vector<Index> append_new(std::vector<Item>& items, std::vector<Item>& more) {
    const std::size_t present = items.size();
    std::vector<Index> places;
    for (Item& item : more) {
        std::size_t place = 0;
        while (place < present && !is_same(items[place], item)) ++place;
        places.push_back(static_cast<Index>(place < present ? place : items.size()));
        if (place == present) items.push_back(std::move(item));
    }
    return places;
}

}  // namespace

void append_meshes(Character& character, Character& more, std::span<const Index> nodes) {
    const std::vector<Index> images = append_new(character.images, more.images);
    for (Material& material : more.materials) {
        for (Texture& texture : material.textures) texture.image = images[texture.image];
    }
    const std::vector<Index> materials = append_new(character.materials, more.materials);
    const auto first_mesh = static_cast<Index>(character.meshes.size());
    for (Clip& clip : more.clips) {
        for (MorphTrack& track : clip.morph_tracks) track.mesh += first_mesh;
        for (VisibilityTrack& track : clip.visibility_tracks)
            track.instance += static_cast<Index>(character.instances.size());
    }
    for (Mesh& mesh : more.meshes) {
        for (Index& material : mesh.face_materials) {
            if (material != no_index) material = materials[material];
        }
        for (Joint& joint : mesh.skin ? std::span(mesh.skin->joints) : std::span<Joint>())
            joint.node = nodes[joint.node];
        character.meshes.push_back(std::move(mesh));
    }
    for (const auto& [node, mesh, visible] : more.instances)
        character.instances.push_back({nodes[node], first_mesh + mesh, visible});
    for (const auto& [full, mesh, error] : more.levels)
        character.levels.push_back({first_mesh + full, first_mesh + mesh, error});
    add_credit(character, more.copyright);
    add_vrm_terms(character, more);
}

void add_credit(Character& character, const std::string& credit) {
    if (character.copyright.find(credit) == std::string::npos)
        character.copyright += (character.copyright.empty() ? "" : "; ") + credit;
}

}  // namespace sinew

#include "edit/assign_texture.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "base/progress.hpp"
#include "geometry/normals.hpp"
#include "geometry/tangent_space.hpp"
#include "image/image.hpp"
#include "model/wildcards.hpp"

namespace sinew {
namespace {

void give_every_face_a_material(Character& character) {
    const auto added = static_cast<Index>(character.materials.size());
    for (Mesh& mesh : character.meshes) {
        mesh.face_materials.resize(mesh.faces.size(), no_index);
        if (std::ranges::count(mesh.face_materials, no_index) == 0) continue;
        std::ranges::replace(mesh.face_materials, no_index, added);
        character.materials.resize(added + 1, {"default"});
    }
}

bool shows_any(const Mesh& mesh, const std::set<Index>& materials) {
    return std::ranges::any_of(mesh.face_materials,
                               [&](Index material) { return materials.contains(material); });
}

/// A value multiplies its texture, so the one that stood in for a texture would tint or hide it.
void reset_factor(Material& material, TextureRole role) {
    using enum TextureRole;
    if (role == base_color) material.base_color = {Vec3f(1), material.base_color.a};
    if (role == opacity) material.base_color.a = 1;
    if (role == emissive) material.emissive = Vec3f(1);
    if (role == metallic || role == metallic_roughness) material.metallic = 1;
    if (role == roughness || role == metallic_roughness) material.roughness = 1;
}

/// Whitens the channel of a packed map that a map of its own takes over.
Image without_channel(const Image& packed, TextureRole role, const Limits& limits) {
    Bitmap bitmap = decode_image(packed.bytes, limits);
    for (std::size_t at = role == TextureRole::roughness ? 1 : 2; at < bitmap.rgba.size(); at += 4)
        bitmap.rgba[at] = 255;
    return {packed.name, encode_png(bitmap)};
}

void set_texture(Material& material, TextureRole role, Index image) {
    using enum TextureRole;
    const Texture* old = material.texture(role);
    const Texture* color = material.texture(base_color);
    Texture texture;
    if (old != nullptr) {
        texture = *old;
    } else {
        // A set of maps is painted on one layout.
        if (color != nullptr) texture = *color;
        texture.role = role;
        reset_factor(material, role);
    }
    // An old colour map's alpha goes with it.
    std::erase_if(material.textures, [&](const Texture& other) {
        return other.role == role ||
               (role == base_color && other.role == opacity && other.image == texture.image) ||
               (role == metallic_roughness && (other.role == metallic || other.role == roughness));
    });
    texture.image = image;
    material.textures.push_back(texture);
    if (role == opacity && material.alpha_mode == AlphaMode::opaque)
        material.alpha_mode = AlphaMode::blend;
}

/// For each face, the UV set of its normal map, or else that of the first face that has one.
std::vector<Index> normal_map_sets(const Character& character, const Mesh& mesh) {
    std::vector<Index> sets(mesh.faces.size(), no_index);
    Index first = no_index;
    for (std::size_t face = 0; face < sets.size(); ++face) {
        const Index material = mesh.material_of(face);
        const Texture* map = material == no_index
                                 ? nullptr
                                 : character.materials[material].texture(TextureRole::normal);
        if (map != nullptr) sets[face] = map->uv_set < mesh.uv_sets.size() ? map->uv_set : 0;
        if (first == no_index) first = sets[face];
    }
    std::ranges::replace(sets, no_index, first);
    return sets;
}

void fill_tangents(Mesh& mesh, std::span<const Index> set_of_face, const Report& report) {
    if (mesh.normals.empty()) mesh.normals = flat_normals(mesh);
    mesh.tangents.resize(mesh.corner_count());
    for (const Index set : std::set(set_of_face.begin(), set_of_face.end())) {
        throw_if_cancelled(report);
        const std::vector<Vec4f> tangents = mikktspace_tangents(mesh, mesh.uv_sets[set].uvs);
        for (std::size_t face = 0; face < set_of_face.size(); ++face) {
            const Index start = mesh.faces.start(face);
            if (set_of_face[face] == set)
                std::copy_n(&tangents[start], mesh.faces[face].size(), &mesh.tangents[start]);
        }
    }
}

}  // namespace

std::set<Index> materials_to_texture(Character& character, const std::string& pattern) {
    if (pattern.empty()) give_every_face_a_material(character);
    std::vector<std::string> names;
    for (const Material& material : character.materials) names.push_back(material.name);
    const bool is_name = !pattern.empty() && std::ranges::count(names, pattern) > 0;
    std::set<Index> found;
    for (Index at = 0; at < names.size(); ++at) {
        if (is_name ? names[at] == pattern : pattern.empty() || fits_pattern(names[at], pattern))
            found.insert(at);
    }
    if (!found.empty()) return found;
    throw Error(
        ErrorCode::usage,
        pattern.empty() ? "there is no mesh to texture"
                        : "there is no material " + in_quotes(pattern),
        names.empty() ? "The character has none." : "Name one of " + list_names(names, 40) + ".");
}

void assign_texture(Character& character, const std::set<Index>& materials, TextureRole role,
                    Image image, const Limits& limits, Report& report) {
    std::vector<Image>& images = character.images;
    decode_image(image.bytes, limits);
    const auto index =
        static_cast<Index>(std::ranges::find(images, image.bytes, &Image::bytes) - images.begin());
    if (index == images.size()) images.push_back(std::move(image));

    const bool takes_channel = role == TextureRole::metallic || role == TextureRole::roughness;
    std::map<Index, Index> whitened;
    for (const Index at : materials) {
        Material& material = character.materials[at];
        set_texture(material, role, index);
        const auto packed =
            std::ranges::find(material.textures, TextureRole::metallic_roughness, &Texture::role);
        if (!takes_channel || packed == material.textures.end() ||
            images[packed->image].bytes.empty())
            continue;
        const auto [entry, is_new] =
            whitened.try_emplace(packed->image, static_cast<Index>(images.size()));
        if (is_new) images.push_back(without_channel(images[packed->image], role, limits));
        packed->image = entry->second;
    }
    for (const Mesh& mesh : character.meshes) {
        if (mesh.uv_sets.empty() && shows_any(mesh, materials))
            report.warn(
                "texture-without-uvs",
                fmt::format("the mesh {} has no UVs to show a texture with", in_quotes(mesh.name)));
    }
}

void add_tangents(Character& character, const std::set<Index>& materials, Report& report) {
    for (Mesh& mesh : character.meshes) {
        if (!shows_any(mesh, materials)) continue;
        if (!mesh.tangents.empty()) {
            report.note("tangents-kept", "kept the tangents that meshes already have");
        } else if (mesh.uv_sets.empty()) {
            report.warn("no-tangents", fmt::format("the mesh {} has no UVs to make tangents from",
                                                   in_quotes(mesh.name)));
        } else {
            fill_tangents(mesh, normal_map_sets(character, mesh), report);
            report.note("tangents-generated",
                        "generated MikkTSpace tangents for meshes with a normal map");
        }
    }
}

}  // namespace sinew

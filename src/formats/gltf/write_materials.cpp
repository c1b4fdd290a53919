#include "formats/gltf/texture_images.hpp"
#include "formats/gltf/write.hpp"
#include "model/math.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

bool lie_alike(const Texture& a, const Texture& b) {
    return a.uv_set == b.uv_set && a.uv_scale == b.uv_scale && a.uv_rotation == b.uv_rotation &&
           a.uv_offset == b.uv_offset;
}

class MaterialWriter {
public:
    MaterialWriter(const Character& character, const ImageStore& store, Asset& asset,
                   Report& report)
        : images_(character.images), store_(store), asset_(asset), report_(report) {
        for (const Mesh& mesh : character.meshes) {
            most_uv_sets_ = std::max(most_uv_sets_, mesh.uv_sets.size());
        }
    }

    /// Returns how many UV sets the material needs.
    std::size_t write(const Material& material) {
        uv_sets_needed_ = 0;
        json out = named(material.name);
        json& pbr = out["pbrMetallicRoughness"];
        pbr["baseColorFactor"] = array_of(glm::clamp(material.base_color, 0.0F, 1.0F));
        pbr["metallicFactor"] = std::clamp(material.metallic, 0.0, 1.0);
        pbr["roughnessFactor"] = std::clamp(material.roughness, 0.0, 1.0);

        using enum TextureRole;
        add_texture(material, {base_color, opacity}, pbr, "baseColorTexture");
        add_texture(material, {metallic_roughness, roughness, metallic}, pbr,
                    "metallicRoughnessTexture");
        add_texture(material, {normal}, out, "normalTexture");
        add_texture(material, {occlusion}, out, "occlusionTexture");
        add_texture(material, {emissive}, out, "emissiveTexture");
        add_emission(glm::max(material.emissive, 0.0F), out);

        out["alphaMode"] = word_for(material.alpha_mode, alpha_mode_words);
        if (material.alpha_mode == AlphaMode::mask) {
            out["alphaCutoff"] = std::max(material.alpha_cutoff, 0.0);
        }
        if (material.double_sided) out["doubleSided"] = true;
        if (material.unlit) extend(out, "KHR_materials_unlit", json::object());
        asset_.add("materials", std::move(out));
        return uv_sets_needed_;
    }

private:
    void extend(json& object, const char* extension, json content) {
        asset_.use_extension(extension);
        object["extensions"][extension] = std::move(content);
    }

    void add_emission(Vec3f color, json& out) {
        const float strength = std::max({color.r, color.g, color.b});
        if (strength > 0) out["emissiveFactor"] = array_of(color / std::max(strength, 1.0F));
        if (strength > 1) {
            extend(out, "KHR_materials_emissive_strength", {{"emissiveStrength", strength}});
        }
    }

    /// Sets `owner[key]` to one texture made of those of the material that have one of `roles`.
    void add_texture(const Material& material, std::initializer_list<TextureRole> roles,
                     json& owner, const char* key) {
        const Texture* lead = nullptr;
        std::vector<Ingredient> ingredients;
        for (const TextureRole role : roles) {
            const Texture* texture = material.texture(role);
            if (texture == nullptr) continue;
            if (lead == nullptr) lead = texture;
            if (!lie_alike(*lead, *texture)) {
                report_.warn("packed-texture",
                             "maps that glTF packs into one image take the UVs of the first");
            }
            ingredients.push_back({texture->image, role});
        }
        if (lead == nullptr) return;
        const Index image = image_of(std::move(ingredients));
        if (image != no_index) owner[key] = describe_use(*lead, image);
    }

    Index image_of(std::vector<Ingredient> ingredients) {
        // An image that is used whole is the same image in any role.
        TextureRole& role = ingredients[0].role;
        if (role == TextureRole::normal || role == TextureRole::occlusion ||
            role == TextureRole::emissive || role == TextureRole::metallic_roughness) {
            role = TextureRole::base_color;
        }
        const auto [entry, is_new] = made_.try_emplace(ingredients, no_index);
        if (is_new) {
            if (const auto image = make_texture_image(images_, ingredients, report_)) {
                entry->second = asset_.add("images", store_(*image));
            }
        }
        return entry->second;
    }

    json describe_use(const Texture& texture, Index image) {
        json sampler{{"wrapS", wrap_codes.at(static_cast<std::size_t>(texture.wrap_u))},
                     {"wrapT", wrap_codes.at(static_cast<std::size_t>(texture.wrap_v))}};
        if (texture.nearest) sampler["magFilter"] = nearest_filter;
        const Index sampler_index = asset_.add_once("samplers", std::move(sampler));
        json use;
        use["index"] = asset_.add_once("textures", {{"source", image}, {"sampler", sampler_index}});

        const std::size_t set = texture.uv_set < most_uv_sets_ ? texture.uv_set : 0;
        uv_sets_needed_ = std::max(uv_sets_needed_, set + 1);
        if (set != 0) use["texCoord"] = set;
        if (texture.role == TextureRole::normal) use["scale"] = texture.strength;
        if (texture.role == TextureRole::occlusion) {
            use["strength"] = std::clamp(texture.strength, 0.0, 1.0);
        }
        if (!lie_alike(texture, {.uv_set = texture.uv_set})) {
            const Vec2 offset = texture.uv_offset - flipped_offset_shift(texture);
            extend(use, "KHR_texture_transform",
                   {{"offset", array_of(Vec2(offset.x, 1 - offset.y))},
                    {"rotation", texture.uv_rotation},
                    {"scale", array_of(texture.uv_scale)}});
        }
        return use;
    }

    std::span<const Image> images_;
    const ImageStore& store_;
    Asset& asset_;
    Report& report_;
    std::map<std::vector<Ingredient>, Index> made_;
    std::size_t most_uv_sets_ = 0;
    std::size_t uv_sets_needed_ = 0;
};

}  // namespace

std::vector<std::size_t> write_materials(const Character& character, const ImageStore& store,
                                         Asset& asset, Report& report) {
    MaterialWriter writer(character, store, asset, report);
    std::vector<std::size_t> uv_sets_needed;
    uv_sets_needed.reserve(character.materials.size());
    for (const Material& material : character.materials) {
        uv_sets_needed.push_back(writer.write(material));
    }
    return uv_sets_needed;
}

}  // namespace sinew::gltf

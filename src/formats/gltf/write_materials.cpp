#include "formats/gltf/extras.hpp"
#include "formats/gltf/texture_images.hpp"
#include "formats/gltf/write.hpp"
#include "model/math.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

/// The name and extras of an object of the record.
json labels_of(const json& source) {
    json labels = json::object();
    if (source.contains("name") && source["name"].is_string()) labels["name"] = source["name"];
    if (source.contains("extras")) labels["extras"] = source["extras"];
    return labels;
}

/// Without the values that glTF does not allow.
json sampler_of(const TextureRecord& record) {
    const json source = json::parse(record.sampler, nullptr, false);
    json sampler = labels_of(source);
    const auto keep = [&](const char* key, std::span<const std::size_t> codes) {
        for (const std::size_t code : codes) {
            if (source.contains(key) && source[key] == code) sampler[key] = code;
        }
    };
    constexpr std::array<std::size_t, 6> filters{nearest_filter, 9729, 9984, 9985, 9986, 9987};
    keep("minFilter", filters);
    keep("magFilter", std::span(filters).first(2));
    keep("wrapS", wrap_codes);
    keep("wrapT", wrap_codes);
    return sampler;
}

class MaterialWriter {
public:
    MaterialWriter(const Character& character, const Record& record, const ImageStore& store,
                   Asset& asset, Report& report)
        : images_(character.images),
          record_(record),
          store_(store),
          asset_(asset),
          report_(report) {
        for (const Mesh& mesh : character.meshes) {
            most_uv_sets_ = std::max(most_uv_sets_, mesh.uv_sets.size());
        }
    }

    /// Returns how many UV sets the material needs.
    std::size_t write(const Material& material, const MaterialRecord& record) {
        material_record_ = &record;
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
        for (const auto& [name, text] : record.extensions) {
            json content = json::parse(text);
            adopt(content);
            extend(out, name, std::move(content));
            if (record_.required_extensions.contains(name)) asset_.use_extension(name, true);
        }
        write_extras(material.properties, out, report_);
        asset_.add("materials", std::move(out));
        return uv_sets_needed_;
    }

private:
    void extend(json& object, const std::string& extension, json content) {
        asset_.use_extension(extension);
        object["extensions"][extension] = std::move(content);
    }

    /// Renumbers the textures that part of a recorded extension names, and declares the
    /// extensions inside it.
    void adopt(json& part) {
        for (auto member = part.begin(); member != part.end();) {
            const std::string key = part.is_object() ? member.key() : "";
            const bool is_lost =
                key.ends_with("Texture") && member->is_object() && !adopt_texture(*member);
            if (is_lost) report_.warn("missing-texture", "a texture that has no image is left out");
            // Some exporters write null for what they do not set, which glTF forbids.
            if (is_lost || (part.is_object() && member->is_null())) {
                member = part.erase(member);
                continue;
            }
            if (key == "extensions" && member->is_object()) {
                for (const auto& inner : member->items()) asset_.use_extension(inner.key());
            }
            if (key != "extras" && member->is_structured()) adopt(*member);
            ++member;
        }
    }

    bool adopt_texture(json& use) {
        json& index = use["index"];
        if (!index.is_number_unsigned() || index.get<std::size_t>() >= record_.textures.size())
            return false;
        const TextureRecord& record = record_.textures[index.get<std::size_t>()];
        std::vector<Index> images;
        for (const Index image : record.images) images.push_back(image_of({{image}}));
        const Index texture = texture_of(images, sampler_of(record), record);
        index = texture;
        adopt_uv_set(use);
        const json::json_pointer transform("/extensions/KHR_texture_transform");
        if (use.contains(transform)) adopt_uv_set(use[transform]);
        return texture != no_index;
    }

    void adopt_uv_set(json& owner) {
        uv_sets_needed_ = std::max<std::size_t>(uv_sets_needed_, 1);
        if (!owner.contains("texCoord")) return;
        json& set = owner["texCoord"];
        set = need_uv_set(set.is_number_unsigned() ? set.get<std::size_t>() : 0);
    }

    /// The set that stands for `wanted`.
    std::size_t need_uv_set(std::size_t wanted) {
        const std::size_t set = wanted < most_uv_sets_ ? wanted : 0;
        uv_sets_needed_ = std::max(uv_sets_needed_, set + 1);
        return set;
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
        auto [lead, sources] = maps_in(material, roles, report_);
        if (lead == nullptr) return;
        const TextureRecord& record = record_of(lead->role);
        const bool is_as_read =
            sources.size() == 1 && !record.images.empty() && record.images[0] == lead->image;
        std::vector<Index> images{image_of(std::move(sources))};
        for (std::size_t i = 1; is_as_read && i < record.images.size(); ++i) {
            images.push_back(image_of({{record.images[i]}}));
        }
        json sampler = sampler_of(record);
        sampler["wrapS"] = wrap_codes.at(static_cast<std::size_t>(lead->wrap_u));
        sampler["wrapT"] = wrap_codes.at(static_cast<std::size_t>(lead->wrap_v));
        if (sampler.value("magFilter", std::size_t{0}) == nearest_filter)
            sampler.erase("magFilter");
        if (lead->nearest) sampler["magFilter"] = nearest_filter;
        const Index texture = texture_of(images, std::move(sampler), record);
        if (texture != no_index) owner[key] = describe_use(*lead, texture);
    }

    [[nodiscard]] const TextureRecord& record_of(TextureRole role) const {
        const auto found = material_record_->textures.find(role);
        return found == material_record_->textures.end() ? blank_ : record_.textures[found->second];
    }

    /// `images` are the file's, or `no_index`: one picture in several formats.
    Index texture_of(std::vector<Index> images, json sampler, const TextureRecord& record) {
        std::erase(images, no_index);
        if (images.empty()) return no_index;
        json texture = labels_of(json::parse(record.texture, nullptr, false));
        for (const Index image : images) {
            if (const ExtensionFormat* format = formats_[image]) {
                extend(texture, format->extension, {{"source", image}});
            } else {
                texture.emplace("source", image);
            }
        }
        if (!texture.contains("source")) asset_.use_extension(formats_[images[0]]->extension, true);
        if (!sampler.empty()) texture["sampler"] = asset_.add_once("samplers", std::move(sampler));
        return asset_.add_once("textures", std::move(texture));
    }

    Index image_of(std::vector<SourceMap> sources) {
        // An image that is used whole is the same image in any role.
        TextureRole& role = sources[0].role;
        if (role == TextureRole::normal || role == TextureRole::occlusion ||
            role == TextureRole::emissive || role == TextureRole::metallic_roughness) {
            role = TextureRole::base_color;
        }
        const auto [entry, is_new] = made_.try_emplace(sources, no_index);
        if (is_new) {
            if (const auto image = make_texture_image(images_, sources, report_)) {
                entry->second = asset_.add("images", store_(*image));
                formats_.push_back(extension_format(*image));
            }
        }
        return entry->second;
    }

    json describe_use(const Texture& texture, Index index) {
        json use{{"index", index}};
        const std::size_t set = need_uv_set(texture.uv_set);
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
    const Record& record_;
    const MaterialRecord* material_record_ = nullptr;
    const TextureRecord blank_;
    const ImageStore& store_;
    Asset& asset_;
    Report& report_;
    std::map<std::vector<SourceMap>, Index> made_;
    std::vector<const ExtensionFormat*> formats_;  ///< For each image that was written.
    std::size_t most_uv_sets_ = 0;
    std::size_t uv_sets_needed_ = 0;
};

}  // namespace

std::vector<std::size_t> write_materials(const Character& character, const Record& record,
                                         const ImageStore& store, Asset& asset, Report& report) {
    MaterialWriter writer(character, record, store, asset, report);
    std::vector<std::size_t> uv_sets_needed;
    uv_sets_needed.reserve(character.materials.size());
    for (std::size_t i = 0; i < character.materials.size(); ++i) {
        uv_sets_needed.push_back(writer.write(character.materials[i], record.materials[i]));
    }
    return uv_sets_needed;
}

}  // namespace sinew::gltf

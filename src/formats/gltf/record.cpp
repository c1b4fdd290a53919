#include "formats/gltf/record.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "formats/gltf/gltf.hpp"
#include "io/bytes.hpp"

namespace sinew::gltf {
namespace {

using SharedRecord = std::shared_ptr<const Record>;

template <class Items>
std::uint32_t checksum(const Items& items) {
    return crc32(
        {reinterpret_cast<const std::uint8_t*>(items.data()), std::span(items).size_bytes()});
}

Identity identify(const Image& image) {
    return {image.name, checksum(image.bytes)};
}

Identity identify(const Material& material) {
    const Vec4f& color = material.base_color;
    return {material.name,
            checksum(std::vector<double>{color.r, color.g, color.b, color.a, material.roughness,
                                         static_cast<double>(material.textures.size())})};
}

Identity identify(const Mesh& mesh) {
    return {mesh.name, checksum(mesh.faces.items())};
}

Identity identify(const Morph& morph) {
    return {morph.name, checksum(morph.shapes.back().points)};
}

Identity identify(const MaterialRecord& record) {
    return record.identity;
}

Identity identify(const MeshRecord& record) {
    return record.identity;
}

template <class Thing>
std::vector<Identity> identify_all(const std::vector<Thing>& things) {
    std::vector<Identity> identities;
    identities.reserve(things.size());
    for (const Thing& thing : things) identities.push_back(identify(thing));
    return identities;
}

/// For each of `before`, its index in `after`, or `no_index`. Things match by name and content,
/// then by name, then by content. Those that are alike match in order, if none has come or gone.
std::vector<Index> match(std::span<const Identity> before, std::span<const Identity> after) {
    std::vector<Index> found(before.size(), no_index);
    std::vector<bool> taken(after.size());
    const auto pair_off = [&](bool by_name, bool by_content) {
        using Key = std::pair<std::string_view, std::uint32_t>;
        std::map<Key, std::pair<std::vector<Index>, std::vector<Index>>> groups;
        const auto group = [&](const Identity& one) -> auto& {
            return groups[{by_name ? one.name : std::string_view(), by_content ? one.content : 0}];
        };
        for (Index i = 0; i < before.size(); ++i) {
            if (found[i] == no_index) group(before[i]).first.push_back(i);
        }
        for (Index i = 0; i < after.size(); ++i) {
            if (!taken[i]) group(after[i]).second.push_back(i);
        }
        for (const auto& [key, members] : groups) {
            const auto& [from, to] = members;
            for (std::size_t i = 0; from.size() == to.size() && i < from.size(); ++i) {
                found[from[i]] = to[i];
                taken[to[i]] = true;
            }
        }
    };
    pair_off(true, true);
    pair_off(true, false);
    pair_off(false, true);
    return found;
}

void report_stale(std::string_view what, const Identity& owner, Report& report) {
    report.warn("stale-record",
                fmt::format("{} of {} no longer fit it after the edits, and are left out", what,
                            in_quotes(owner.name)));
}

bool has_new_color_map(const Material& material, const MaterialRecord& record,
                       std::span<const TextureRecord> textures) {
    const Texture* now = material.texture(TextureRole::base_color);
    const auto before = record.textures.find(TextureRole::base_color);
    if (now == nullptr || before == record.textures.end()) return false;
    const std::vector<Index>& images = textures[before->second].images;
    return images.empty() || images[0] != now->image;
}

std::vector<MaterialRecord> fit_materials(std::vector<MaterialRecord> records,
                                          std::span<const TextureRecord> textures,
                                          const std::vector<Material>& materials, Report& report) {
    std::vector<MaterialRecord> fitted(materials.size());
    const std::vector<Identity> now = identify_all(materials);
    const std::vector<Index> places = match(identify_all(records), now);
    for (std::size_t i = 0; i < records.size() && !materials.empty(); ++i) {
        MaterialRecord& record = records[i];
        if (places[i] == no_index) {
            if (!record.extensions.empty()) report_stale("the extensions", record.identity, report);
            continue;
        }
        // This one overrules the material's colour, and so would undo a change to it.
        if ((now[places[i]].content != record.identity.content ||
             has_new_color_map(materials[places[i]], record, textures)) &&
            record.extensions.erase(glossiness_extension) > 0) {
            report_stale("the specular and glossiness", record.identity, report);
        }
        fitted[places[i]] = std::move(record);
    }
    return fitted;
}

/// False if the points may have been renumbered: both their positions and their faces differ.
bool fit_targets(MeshRecord& record, const Mesh& mesh) {
    if (record.points != checksum(mesh.points) && record.identity.content != identify(mesh).content)
        return false;
    const std::vector<Index> places = match(record.morphs, identify_all(mesh.morphs));
    for (auto& [attribute, of_morph] : record.targets) {
        for (auto& [morph, target] : std::exchange(of_morph, {})) {
            if (places[morph] == no_index || mesh.morphs[places[morph]].shapes.size() > 1)
                return false;
            of_morph[places[morph]] = std::move(target);
        }
    }
    return true;
}

std::vector<MeshRecord> fit_meshes(std::vector<MeshRecord> records, const std::vector<Mesh>& meshes,
                                   Report& report) {
    std::vector<MeshRecord> fitted(meshes.size());
    const std::vector<Index> places = match(identify_all(records), identify_all(meshes));
    for (std::size_t i = 0; i < records.size() && !meshes.empty(); ++i) {
        MeshRecord& record = records[i];
        if (!record.targets.empty() &&
            (places[i] == no_index || !fit_targets(record, meshes[places[i]]))) {
            report_stale("the morphs of the UVs and colours", record.identity, report);
            record.targets.clear();
        }
        if (places[i] != no_index) fitted[places[i]] = std::move(record);
    }
    return fitted;
}

}  // namespace

void attach_record(Record record, Character& character) {
    record.images = identify_all(character.images);
    for (std::size_t i = 0; i < character.materials.size(); ++i) {
        record.materials[i].identity = identify(character.materials[i]);
    }
    for (std::size_t i = 0; i < character.meshes.size(); ++i) {
        const Mesh& mesh = character.meshes[i];
        MeshRecord& kept = record.meshes[i];
        kept.identity = identify(mesh);
        kept.points = checksum(mesh.points);
        kept.morphs = identify_all(mesh.morphs);
    }
    character.origin.record = std::make_shared<const Record>(std::move(record));
}

Record fitted_record(const Character& character, Report& report) {
    const auto* shared = std::any_cast<SharedRecord>(&character.origin.record);
    if (shared == nullptr) {
        return {.materials = std::vector<MaterialRecord>(character.materials.size()),
                .meshes = std::vector<MeshRecord>(character.meshes.size())};
    }
    Record record = **shared;
    const std::vector<Identity> now = identify_all(character.images);
    const std::vector<Index> images = match(record.images, now);
    const auto is_unchanged = [&](Index image) {
        return images[image] != no_index &&
               now[images[image]].content == record.images[image].content;
    };
    for (TextureRecord& texture : record.textures) {
        // Its other formats would show the old picture.
        if (texture.images.size() > 1 && !is_unchanged(texture.images[0]))
            texture.images = {texture.images[0]};
        for (Index& image : texture.images) image = images[image];
        std::erase(texture.images, no_index);
    }
    record.materials =
        fit_materials(std::move(record.materials), record.textures, character.materials, report);
    record.meshes = fit_meshes(std::move(record.meshes), character.meshes, report);
    return record;
}

void report_what_only_gltf_holds(const Character& character, Report& report) {
    const Record record = fitted_record(character, report);
    std::set<std::string> extensions;
    for (const MaterialRecord& material : record.materials) {
        for (const auto& [name, content] : material.extensions) extensions.insert(name);
    }
    if (!extensions.empty()) {
        report.warn("material-extension",
                    fmt::format("the look will differ without {}, which only glTF holds",
                                list_names(std::vector(extensions.begin(), extensions.end()))));
    }
    bool has_settings = !record.scene_name.empty();
    for (const MeshRecord& mesh : record.meshes) {
        report.warn("morph-attribute",
                    "morphs of UVs and colours are left out, since only glTF holds them",
                    mesh.targets.size());
        has_settings = has_settings || mesh.skeleton || !mesh.skin_properties.empty();
    }
    for (const TextureRecord& texture : record.textures) {
        has_settings = has_settings || (!texture.images.empty() && !texture.sampler.empty());
    }
    if (has_settings) {
        report.note(
            "gltf-settings",
            "only glTF holds the scene's name, texture filters, and a skin's root and extras");
    }
}

}  // namespace sinew::gltf

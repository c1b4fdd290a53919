#include "pack/sections.hpp"

#include <nlohmann/json.hpp>

#include "avatar/springs.hpp"
#include "io/json_properties.hpp"
#include "pack/floats.hpp"
#include "pack/humanoid_table.hpp"
#include "skeleton/node_finder.hpp"

namespace sinew::pack {
namespace {

using runtime::PropertyOwner;

void pack_events(Builder& builder, const std::vector<Clip>& clips,
                 runtime::Array<runtime::ClipEvents>& items) {
    auto packed = builder.allocate(items, clips.size()).begin();
    for (const Clip& clip : clips) {
        packed->loops = clip.loops ? 1 : 0;
        auto event = builder.allocate(packed++->events, clip.events.size()).begin();
        for (const auto& [name, time] : clip.events) {
            event->time = static_cast<float>(std::min(time, clip.duration));
            builder.store(event++->name, name);
        }
    }
}

void pack_springs(Builder& builder, std::span<const avatar::SpringGroup> groups,
                  runtime::Array<runtime::StoredSprings>& items) {
    const auto single = [](double number) {
        return static_cast<float>(std::clamp(number, 0.0, 1e9));
    };
    auto packed = builder.allocate(items, groups.size()).begin();
    for (const auto& [bones, colliders] : groups) {
        auto bone = builder.allocate(packed->bones, bones.size()).begin();
        for (const auto& [root, end, frequency, damping, drag, gravity, radius] : bones)
            *bone++ = {root,
                       end,
                       single(frequency),
                       single(damping),
                       single(drag),
                       single(gravity),
                       single(radius)};
        auto collider = builder.allocate(packed++->colliders, colliders.size()).begin();
        for (const auto& [node, radius, offset, end_offset] : colliders)
            *collider++ = {node, single(radius), narrow(offset), narrow(end_offset)};
    }
}

struct OwnedProperty {
    PropertyOwner owner;
    Index index;
    const Property* property;
};

std::vector<OwnedProperty> list_properties(const Character& character) {
    std::vector<OwnedProperty> all;
    const auto add = [&](PropertyOwner owner, const auto& items) {
        for (Index index = 0; index < items.size(); ++index) {
            for (const Property& property : items[index].properties)
                all.push_back({owner, index, &property});
        }
    };
    add(PropertyOwner::scene, std::span(&character, 1));
    add(PropertyOwner::node, character.nodes);
    add(PropertyOwner::mesh, character.meshes);
    add(PropertyOwner::material, character.materials);
    add(PropertyOwner::clip, character.clips);
    return all;
}

void pack_properties(Builder& builder, std::span<const OwnedProperty> all,
                     runtime::Array<runtime::Property>& items) {
    auto packed = builder.allocate(items, all.size()).begin();
    for (const auto& [owner, index, property] : all) {
        const auto* text = std::get_if<std::string>(&property->value);
        packed->owner = owner;
        packed->is_text = text != nullptr ? 1 : 0;
        packed->index = index;
        builder.store(packed->name, property->name);
        builder.store(packed++->value,
                      text != nullptr
                          ? *text
                          : property_json(property->value)
                                .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    }
}

std::vector<Property>& properties_of(Character& character, const runtime::Property& property) {
    switch (property.owner) {
        case PropertyOwner::node:
            return character.nodes[property.index].properties;
        case PropertyOwner::mesh:
            return character.meshes[property.index].properties;
        case PropertyOwner::material:
            return character.materials[property.index].properties;
        case PropertyOwner::clip:
            return character.clips[property.index].properties;
        case PropertyOwner::scene:
            break;
    }
    return character.properties;
}

template <class Item>
runtime::Array<Item>& start_section(runtime::Section<>& section, bool is_required = false) {
    section.is_required = is_required ? 1 : 0;
    section.kind = runtime::section_kind<Item>;
    return reinterpret_cast<runtime::Section<Item>&>(section).items;
}

}  // namespace

runtime::Array<runtime::MeshLevels>* pack_sections(Builder& builder, const Character& character,
                                                   const EngineSpace& space, bool has_levels) {
    const bool has_events = std::ranges::any_of(
        character.clips, [](const Clip& clip) { return clip.loops || !clip.events.empty(); });
    const std::optional<HumanoidMeasures> humanoid = measure_humanoid(character, space);
    const std::vector<OwnedProperty> properties = list_properties(character);
    std::vector<avatar::SpringGroup> springs;
    if (avatar::has_settings(character))
        springs = avatar::find_springs(character, avatar::Settings(character));
    const std::array is_needed{
        has_events,          humanoid.has_value(), !character.copyright.empty(),
        !properties.empty(), !springs.empty(),     !character.meshes.empty(),
        has_levels};
    const auto count = static_cast<std::size_t>(std::ranges::count(is_needed, true));
    if (count == 0) return nullptr;

    auto section = builder.add_sections(count).begin();
    if (has_events)
        pack_events(builder, character.clips, start_section<runtime::ClipEvents>(*section++));
    if (humanoid) {
        pack_humanoid(builder, *humanoid,
                      builder.allocate(start_section<runtime::HumanoidTable>(*section++), 1)[0]);
    }
    if (!character.copyright.empty()) {
        builder.store(builder.allocate(start_section<runtime::Copyright>(*section++), 1)[0].text,
                      character.copyright);
    }
    if (!properties.empty())
        pack_properties(builder, properties, start_section<runtime::Property>(*section++));
    if (!springs.empty())
        pack_springs(builder, springs, start_section<runtime::StoredSprings>(*section++));
    if (!character.meshes.empty()) start_section<runtime::NoWeightBlocks>(*section++, true);
    return has_levels ? &start_section<runtime::MeshLevels>(*section) : nullptr;
}

void pack_compressed(Builder& builder, std::size_t plain_size, const CompressedStreams& streams) {
    runtime::CompressedFile& file = builder.allocate(
        start_section<runtime::CompressedFile>(builder.add_sections(1)[0], true), 1)[0];
    file.plain_size = static_cast<std::uint32_t>(plain_size);
    builder.store(file.coded, streams.coded);
    builder.store(file.stored, streams.stored);
}

void unpack_sections(const runtime::Asset& asset, Character& character, Budget& budget) {
    character.copyright = runtime::copyright(asset);
    for (const runtime::Property& packed : runtime::properties(asset)) {
        properties_of(character, packed)
            .push_back({std::string(packed.name.view()),
                        packed.is_text != 0
                            ? std::string(packed.value.view())
                            : property_value(Json::parse(packed.value.view(), {}), budget)});
    }
    if (runtime::find_section<runtime::HumanoidTable>(asset).empty()) return;
    const NodeFinder finder(character.nodes);
    Humanoid roles;
    for (const auto& [role, unset] : roles.roles()) {
        const Index node = runtime::find_role(asset, role);
        character.stated_roles[role] = node == no_index ? "" : finder.unique_name(node);
    }
}

}  // namespace sinew::pack

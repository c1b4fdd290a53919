#include "runtime/sections.hpp"

#include <cmath>

#include "runtime/checker.hpp"
#include "runtime/hierarchy.hpp"

namespace sinew::runtime {

static_assert(sizeof(Section<>) == 16 && sizeof(ClipEvents) == 12 && sizeof(Event) == 12);
static_assert(sizeof(HumanoidTable) == 40 && sizeof(HumanoidJoint) == 32 && sizeof(Property) == 24);
static_assert(sizeof(MeshLevels) == 8 && sizeof(LevelOfDetail) == 4 + sizeof(Mesh));
static_assert(sizeof(StoredSprings::Bone) == 28 && sizeof(StoredSprings::Collider) == 32);

namespace {

constexpr std::uint32_t known_sections[] = {
    section_kind<ClipEvents>, section_kind<HumanoidTable>,  section_kind<Copyright>,
    section_kind<Property>,   section_kind<CompressedFile>, section_kind<NoWeightBlocks>,
    section_kind<MeshLevels>, section_kind<StoredSprings>};

bool check_events(Checker& checker, const Asset& asset, const Array<ClipEvents>& all) {
    const auto check_one = [&](const ClipEvents& own) {
        const Clip& clip = asset.clips[static_cast<std::size_t>(&own - all.data())];
        float earlier = 0;
        return checker.require(own.loops <= 1, own.loops) &&
               check_each(checker, own.events, [&](const Event& event) {
                   const bool is_in_order = event.time >= earlier && event.time <= clip.duration;
                   earlier = event.time;
                   return checker.holds(event.name) && checker.require(is_in_order, event.time);
               });
    };
    return checker.require(all.size() == asset.clips.size(), all) &&
           check_each(checker, all, check_one);
}

bool check_humanoid(Checker& checker, const Asset& asset, const HumanoidTable& table) {
    return checker.require(std::isnormal(table.leg_length) && table.leg_length > 0,
                           table.leg_length) &&
           checker.require(table.clip_origins.size() == asset.clips.size(), table.clip_origins) &&
           checker.holds(table.clip_origins) &&
           check_each(checker, table.joints, [&](const HumanoidJoint& joint) {
               return checker.holds(joint.role) &&
                      checker.require(joint.node < asset.parents.size(), joint.node);
           });
}

bool check_property(Checker& checker, const Asset& asset, const Property& property) {
    const std::size_t counts[] = {1, asset.parents.size(), asset.meshes.size(),
                                  asset.materials.size(), asset.clips.size()};
    return checker.require(property.owner <= PropertyOwner::clip && property.is_text <= 1 &&
                               property.index < counts[static_cast<std::size_t>(property.owner)],
                           property) &&
           checker.holds(property.name) && checker.holds(property.value);
}

Status check_compressed(Checker& checker, const Array<CompressedFile>& items) {
    // A modelled bit costs over 1/6000 of a byte, and stands for at most four bytes.
    constexpr std::uint64_t most_expansion = 1U << 15U;
    const bool is_sound =
        checker.require(items.size() == 1, items) &&
        check_each(checker, items, [&](const CompressedFile& file) {
            const std::uint64_t most = file.coded.size() * most_expansion + file.stored.size();
            return checker.require(file.plain_size >= sizeof(Asset) && file.plain_size <= most,
                                   file.plain_size) &&
                   checker.holds(file.coded) && checker.holds(file.stored);
        });
    return is_sound ? Status::compressed : Status::damaged;
}

bool check_levels(Checker& checker, const Asset& asset, const Array<MeshLevels>& all) {
    const auto check_one = [&](const MeshLevels& own) {
        const Mesh& full = asset.meshes[static_cast<std::size_t>(&own - all.data())];
        return check_each(checker, own.levels, [&](const LevelOfDetail& level) {
            const Mesh& mesh = level.mesh;
            return checker.require(std::isfinite(level.error) && level.error >= 0, level.error) &&
                   checker.require(mesh.first_morph == full.first_morph &&
                                       mesh.morphs.size() == full.morphs.size(),
                                   mesh.morphs) &&
                   check_mesh(checker, asset, mesh);
        });
    };
    return checker.require(all.size() == asset.meshes.size(), all) &&
           check_each(checker, all, check_one);
}

bool check_springs(Checker& checker, const Asset& asset, const StoredSprings& springs) {
    const auto is_node = [&](const std::uint32_t& node) {
        return checker.require(node < asset.parents.size(), node);
    };
    return check_each(checker, springs.bones,
                      [&](const auto& bone) { return is_node(bone.root) && is_node(bone.end); }) &&
           check_each(checker, springs.colliders,
                      [&](const auto& collider) { return is_node(collider.node); });
}

Status check_section(Checker& checker, const Asset& asset, const Section<>& section) {
    const auto status = [](bool is_sound) { return is_sound ? Status::ok : Status::damaged; };
    switch (section.kind) {
        case section_kind<ClipEvents>:
            return status(check_events(checker, asset, items_of<ClipEvents>(section)));
        case section_kind<HumanoidTable>:
            return status(check_each(
                checker, items_of<HumanoidTable>(section),
                [&](const HumanoidTable& table) { return check_humanoid(checker, asset, table); }));
        case section_kind<Copyright>:
            return status(
                check_each(checker, items_of<Copyright>(section),
                           [&](const Copyright& credit) { return checker.holds(credit.text); }));
        case section_kind<Property>:
            return status(
                check_each(checker, items_of<Property>(section), [&](const Property& property) {
                    return check_property(checker, asset, property);
                }));
        case section_kind<CompressedFile>:
            return check_compressed(checker, items_of<CompressedFile>(section));
        case section_kind<MeshLevels>:
            return status(check_levels(checker, asset, items_of<MeshLevels>(section)));
        case section_kind<StoredSprings>:
            return status(check_each(
                checker, items_of<StoredSprings>(section),
                [&](const StoredSprings& one) { return check_springs(checker, asset, one); }));
        default:
            return Status::ok;
    }
}

const ClipEvents* find_events(const Asset& asset, const Clip& clip) {
    const std::span<const ClipEvents> all = find_section<ClipEvents>(asset);
    return !all.empty() && owns(asset, clip) ? &all[index_of(asset, clip)] : nullptr;
}

}  // namespace

Status check_section_table(Checker& checker, const Asset& asset) {
    if (asset.version < 2) return Status::ok;
    if (!checker.require(asset.file_size >= sizeof(Asset) + sizeof(Array<Section<>>),
                         asset.file_size) ||
        !checker.holds(section_table(asset)))
        return Status::damaged;
    for (const Section<>& section : section_table(asset)) {
        const bool is_known = std::ranges::count(known_sections, section.kind) > 0;
        if (!checker.require(is_known || section.is_required == 0, section))
            return Status::newer_version;
    }
    return Status::ok;
}

Status check_sections(Checker& checker, const Asset& asset) {
    if (asset.version < 2) return Status::ok;
    for (const Section<>& section : section_table(asset)) {
        if (const Status status = check_section(checker, asset, section); status != Status::ok)
            return status;
    }
    return Status::ok;
}

bool loops(const Asset& asset, const Clip& clip) {
    const ClipEvents* own = find_events(asset, clip);
    return own != nullptr && own->loops != 0;
}

std::span<const Event> events(const Asset& asset, const Clip& clip) {
    const ClipEvents* own = find_events(asset, clip);
    return own != nullptr ? own->events.span() : std::span<const Event>();
}

std::span<const LevelOfDetail> levels_of_detail(const Asset& asset, const Instance& instance) {
    const std::span<const MeshLevels> all = find_section<MeshLevels>(asset);
    return instance.mesh < all.size() ? all[instance.mesh].levels.span()
                                      : std::span<const LevelOfDetail>();
}

std::uint32_t find_role(const Asset& asset, std::string_view role) {
    const std::span<const HumanoidTable> found = find_section<HumanoidTable>(asset);
    if (found.empty() || role.empty()) return no_index;
    for (const HumanoidJoint& joint : found[0].joints) {
        if (joint.role.view() == role) return joint.node;
    }
    return no_index;
}

std::string_view copyright(const Asset& asset) {
    const std::span<const Copyright> credits = find_section<Copyright>(asset);
    return credits.empty() ? std::string_view() : credits[0].text.view();
}

std::span<const Property> properties(const Asset& asset) {
    return find_section<Property>(asset);
}

}  // namespace sinew::runtime

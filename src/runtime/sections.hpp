#pragma once

#include <cstddef>

#include "sinew/runtime/levels.hpp"
#include "sinew/runtime/metadata.hpp"

// From version 2, a table of sections follows the header. A new kind of content is a new section.
namespace sinew::runtime {

template <class Item = std::byte>
struct Section {
    std::uint32_t kind;
    std::uint32_t is_required;  ///< If 1, a runtime that does not know the kind refuses the file.
    Array<Item> items;
};

/// One for each clip.
struct ClipEvents {
    std::uint32_t loops;  ///< 0 or 1.
    Array<Event> events;
};

/// A joint that has a role, or that lies along the spine or the neck.
struct HumanoidJoint {
    Text role;  ///< It may be empty.
    std::uint32_t node;
    /// 0 at the hips, 1 at the chest and 2 at the head, ascending. It is -1 for a joint of a limb.
    float along_trunk;
    /// From the axes of that part of an upright figure to the node's own.
    Float4 from_figure;
};

/// The section has one.
struct HumanoidTable {
    Float4 to_upright;  ///< From the way that the skeleton stands to the file's up and forward.
    float leg_length;
    float ankle_height;  ///< Above the soles, or 0 if there is no mesh to tell by.
    Array<HumanoidJoint> joints;
    /// For each clip, the point from which its motion counts, as high as a standing ankle.
    Array<Float3> clip_origins;
};

/// The one item of its section.
struct Copyright {
    Text text;
};

/// The one item of the only section of a compressed file.
struct CompressedFile {
    enum class Chunk : std::uint32_t { end, coded_bytes, stored_bytes, connectivity, attribute };

    std::uint32_t plain_size;
    Array<std::uint8_t> coded;
    Array<std::uint8_t> stored;
};

/// A section with no items. It says that meshes lack the `block_` arrays, which version 1 needs.
struct NoWeightBlocks {};

/// One for each mesh.
struct MeshLevels {
    Array<LevelOfDetail> levels;
};

/// Spring bones that meet the same colliders. The fields are those of `springs.hpp`.
struct StoredSprings {
    struct Bone {
        std::uint32_t root;
        std::uint32_t end;  ///< Its tip. It is `root` for a bone that continues the one before it.
        float frequency;
        float damping_ratio;
        float drag;
        float gravity_scale;
        float radius;
    };
    struct Collider {
        std::uint32_t node;
        float radius;
        Float3 offset;
        Float3 end_offset;
    };

    Array<Bone> bones;
    Array<Collider> colliders;
};

/// The four letters that name the section of such items.
template <class Item>
inline constexpr std::uint32_t section_kind = 0;
template <>
inline constexpr std::uint32_t section_kind<ClipEvents> = 0x746E7665;  // "evnt"
template <>
inline constexpr std::uint32_t section_kind<HumanoidTable> = 0x6E616D68;  // "hman"
template <>
inline constexpr std::uint32_t section_kind<Copyright> = 0x79706F63;  // "copy"
template <>
inline constexpr std::uint32_t section_kind<Property> = 0x706F7270;  // "prop"
template <>
inline constexpr std::uint32_t section_kind<CompressedFile> = 0x706D6F63;  // "comp"
template <>
inline constexpr std::uint32_t section_kind<NoWeightBlocks> = 0x6B6C626E;  // "nblk"
template <>
inline constexpr std::uint32_t section_kind<MeshLevels> = 0x73646F6C;  // "lods"
template <>
inline constexpr std::uint32_t section_kind<StoredSprings> = 0x67727073;  // "sprg"

/// The file must be of version 2 or later.
inline const Array<Section<>>& section_table(const Asset& asset) {
    return *reinterpret_cast<const Array<Section<>>*>(&asset + 1);
}

template <class Item>
const Array<Item>& items_of(const Section<>& section) {
    return reinterpret_cast<const Section<Item>&>(section).items;
}

/// The items of the first section of that kind, or none.
template <class Item>
std::span<const Item> find_section(const Asset& asset) {
    if (asset.version < 2) return {};
    for (const Section<>& section : section_table(asset)) {
        if (section.kind == section_kind<Item>) return items_of<Item>(section).span();
    }
    return {};
}

}  // namespace sinew::runtime

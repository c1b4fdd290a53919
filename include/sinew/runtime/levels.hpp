#pragma once

#include "sinew/runtime/asset.hpp"

namespace sinew::runtime {

/// A simpler mesh, to skin and draw in place of an instance's own, with the same node and the same
/// morph weights. It has a palette of its own.
struct LevelOfDetail {
    float error;  ///< The farthest that it was measured from the full mesh, in the file's units.
    Mesh mesh;
};

enum class Axis : std::uint8_t { plus_x, minus_x, plus_y, minus_y, plus_z, minus_z };
enum class Handedness : std::uint8_t { right, left };
enum class UvOrigin : std::uint8_t { bottom_left, top_left };

/// What a file's coordinates mean. The runtime converts nothing: its results are in this space too.
struct Space {
    float metres_per_unit = 1;
    Axis up = Axis::plus_y;
    Axis forward = Axis::plus_z;  ///< The way that the character faces. It is not along `up`.
    Handedness handedness = Handedness::right;
    UvOrigin uv_origin = UvOrigin::bottom_left;

    bool operator==(const Space&) const = default;
};

/// A whole `.sinew`, used where it lies.
struct Asset {
    std::uint8_t signature[8];
    std::uint32_t version;
    std::uint32_t checksum;  ///< The CRC-32 of the rest of the file.
    std::uint32_t file_size;
    /// 1 if the source says that vertex colours multiply the material. If 0, they may be masks.
    std::uint32_t colors_tint;
    Space space;

    /// The skeleton, which holds every node. A parent comes before its children.
    Array<std::uint32_t> parents;  ///< `no_index` for a root.
    Array<Text> node_names;
    Array<NodeKind> node_kinds;
    Array<Transform> stored_locals;  ///< For each node, in the pose that the source was saved in.
    Array<float> stored_morph_weights;  ///< For each morph of each mesh, likewise.

    Array<Mesh> meshes;
    Array<Instance> instances;
    Array<Clip> clips;
    Array<Material> materials;
    Array<Image> images;
};

enum class Status {
    ok,
    not_sinew,      ///< The bytes do not start with `file_signature`.
    newer_version,  ///< Of the file, or of a section that it cannot do without.
    truncated,
    misaligned,  ///< See `file_alignment`.
    bad_checksum,
    damaged,     ///< The checksum is right, but the content contradicts itself.
    compressed,  ///< It is sound, but needs `decompress`, from `compressed.hpp`.
};

/// A clause for a log, such as "the file is cut short".
[[nodiscard]] const char* describe(Status status);

struct Opened {
    const Asset* asset = nullptr;  ///< Null unless `status` is `ok`.
    Status status = Status::ok;
    std::size_t byte = 0;  ///< Where the fault was found, from the start of the file.
};

/// Checks a whole file, which need not be trusted, and copies nothing: the asset is those bytes,
/// and lasts while they stay unchanged. Bytes after the end of the file are ignored.
[[nodiscard]] Opened open(std::span<const std::byte> bytes);
[[nodiscard]] inline Opened open(std::span<const std::uint8_t> bytes) {
    return open(std::as_bytes(bytes));
}

/// The first clip with this name, or null. Each of these searches takes one step for each item, so
/// keep the answer.
[[nodiscard]] const Clip* find_clip(const Asset& asset, std::string_view name);

/// Whether one of the asset's clips is meant to play again from its start.
[[nodiscard]] bool loops(const Asset& asset, const Clip& clip);

/// Its events, in the order of their times.
[[nodiscard]] std::span<const Event> events(const Asset& asset, const Clip& clip);

/// The lower levels of detail of one of the asset's instances, from level 1. There may be none.
[[nodiscard]] std::span<const LevelOfDetail> levels_of_detail(const Asset& asset,
                                                              const Instance& instance);

}  // namespace sinew::runtime

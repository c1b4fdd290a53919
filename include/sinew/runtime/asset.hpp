#pragma once

#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/material.hpp"
#include "sinew/runtime/mesh.hpp"

namespace sinew::runtime {

/// The first 8 bytes of every `.sinew`, of any version.
inline constexpr std::string_view file_signature = "\x89SINEW\r\n";

/// The latest version that this runtime reads. It reads all earlier ones too.
inline constexpr std::uint32_t file_version = 2;

/// A file's address must be a multiple of this, as memory from `new` or `malloc` is.
inline constexpr std::size_t file_alignment = 8;

enum class NodeKind : std::uint8_t {
    plain,
    bone,    ///< The source calls it a bone. A node of any kind can be a joint of a skin.
    helper,  ///< Added on reading the source, to hold what one transform cannot.
};

/// A mesh placed on a node.
struct Instance {
    std::uint32_t node;
    std::uint32_t mesh;
    std::uint32_t visible;  ///< 0 or 1.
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

/// The first node with this name, or `no_index`.
[[nodiscard]] std::uint32_t find_node(const Asset& asset, std::string_view name);

/// Where the weight of a morph with this name is among those of a pose, or `no_index`. Several
/// meshes may have one: it gives the first place that is not below `from`.
[[nodiscard]] std::uint32_t find_morph(const Asset& asset, std::string_view name,
                                       std::uint32_t from = 0);

}  // namespace sinew::runtime

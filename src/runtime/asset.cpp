#include "sinew/runtime/asset.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "runtime/checker.hpp"
#include "runtime/checksum.hpp"

namespace sinew::runtime {

// Records are used where they lie, so the compiler must lay them out as docs/formats/sinew.md does.
// Each size is the sum of its fields: there is no padding.
static_assert(std::endian::native == std::endian::little && std::numeric_limits<float>::is_iec559);
static_assert(sizeof(Asset) == 112 && sizeof(Space) == 8 && alignof(Asset) <= file_alignment);
static_assert(sizeof(Text) == 8 && sizeof(Transform) == 48 && sizeof(Matrix) == 64);
static_assert(sizeof(Mesh) == 144 && sizeof(Joint) == 72 && sizeof(Influences) == 24 &&
              sizeof(Part) == 12 && sizeof(Morph) == 16 && sizeof(MorphShape) == 28 &&
              sizeof(Instance) == 12);
static_assert(sizeof(Material) == 60 && sizeof(Texture) == 36 && sizeof(Image) == 16);
static_assert(sizeof(Clip) == 92 && sizeof(Track) == 32 && sizeof(Constant) == 20 &&
              sizeof(SegmentKeys) == 8);

namespace {

bool check_space(Checker& checker, const Space& space) {
    const auto line_of = [](Axis axis) { return static_cast<int>(axis) / 2; };
    return checker.require(std::isnormal(space.metres_per_unit) && space.metres_per_unit > 0 &&
                               std::max(space.up, space.forward) <= Axis::minus_z &&
                               line_of(space.up) != line_of(space.forward) &&
                               space.handedness <= Handedness::left &&
                               space.uv_origin <= UvOrigin::top_left,
                           space);
}

bool check_skeleton(Checker& checker, const Asset& asset) {
    const auto is_for_each_node = [&](const auto& array) {
        return checker.require(array.size() == asset.parents.size(), array);
    };
    const auto comes_first = [&](const std::uint32_t& parent) {
        const auto own = static_cast<std::size_t>(&parent - asset.parents.data());
        return checker.require(parent == no_index || parent < own, parent);
    };
    return check_each(checker, asset.parents, comes_first) && is_for_each_node(asset.node_names) &&
           is_for_each_node(asset.node_kinds) && is_for_each_node(asset.stored_locals) &&
           check_each(checker, asset.node_names,
                      [&](const Text& name) { return checker.holds(name); }) &&
           check_each(checker, asset.node_kinds,
                      [&](const NodeKind& kind) {
                          return checker.require(kind <= NodeKind::helper, kind);
                      }) &&
           checker.holds(asset.stored_locals) && checker.holds(asset.stored_morph_weights);
}

bool check_materials(Checker& checker, const Asset& asset) {
    const auto check_image = [&](const Image& image) {
        return checker.holds(image.name) && checker.holds(image.bytes);
    };
    const auto check_texture = [&](const Texture& texture) {
        return checker.require(texture.role <= TextureRole::emissive &&
                                   std::max(texture.wrap_u, texture.wrap_v) <= Wrap::mirror &&
                                   texture.nearest <= 1 && texture.image < asset.images.size(),
                               texture);
    };
    const auto check_material = [&](const Material& material) {
        return checker.holds(material.name) &&
               checker.require(material.alpha_mode <= AlphaMode::blend &&
                                   material.double_sided <= 1 && material.unlit <= 1,
                               material.alpha_mode) &&
               check_each(checker, material.textures, check_texture);
    };
    return checker.require(asset.colors_tint <= 1, asset.colors_tint) &&
           check_each(checker, asset.images, check_image) &&
           check_each(checker, asset.materials, check_material);
}

bool check_meshes(Checker& checker, const Asset& asset) {
    std::uint64_t morphs = 0;
    const auto check_one = [&](const Mesh& mesh) {
        if (!checker.require(mesh.first_morph == morphs, mesh.first_morph)) return false;
        morphs += mesh.morphs.size();
        return check_mesh(checker, asset, mesh);
    };
    const auto check_instance = [&](const Instance& instance) {
        return checker.require(instance.node < asset.parents.size() &&
                                   instance.mesh < asset.meshes.size() && instance.visible <= 1,
                               instance);
    };
    return check_each(checker, asset.meshes, check_one) &&
           checker.require(morphs == asset.stored_morph_weights.size(),
                           asset.stored_morph_weights) &&
           check_each(checker, asset.instances, check_instance);
}

Opened refusal(Status status, std::size_t byte) {
    return {nullptr, status, byte};
}

}  // namespace

Opened open(std::span<const std::byte> bytes) {
    const std::string_view start(reinterpret_cast<const char*>(bytes.data()),
                                 std::min(bytes.size(), file_signature.size()));
    if (start.empty() || !file_signature.starts_with(start)) return refusal(Status::not_sinew, 0);

    // A later version may change all that follows its number.
    std::uint32_t version = 0;
    if (bytes.size() < offsetof(Asset, checksum)) return refusal(Status::truncated, bytes.size());
    std::memcpy(&version, bytes.data() + offsetof(Asset, version), sizeof version);
    if (version == 0 || version > file_version) {
        return refusal(version > file_version ? Status::newer_version : Status::damaged,
                       offsetof(Asset, version));
    }

    if (bytes.size() < sizeof(Asset)) return refusal(Status::truncated, bytes.size());
    if (reinterpret_cast<std::uintptr_t>(bytes.data()) % file_alignment != 0)
        return refusal(Status::misaligned, 0);
    const auto& asset = *reinterpret_cast<const Asset*>(bytes.data());
    if (asset.file_size > bytes.size()) return refusal(Status::truncated, bytes.size());
    if (asset.file_size < sizeof(Asset))
        return refusal(Status::damaged, offsetof(Asset, file_size));

    const std::span file(reinterpret_cast<const std::uint8_t*>(bytes.data()), asset.file_size);
    if (checksum_of(file) != asset.checksum)
        return refusal(Status::bad_checksum, offsetof(Asset, checksum));

    Checker checker(file);
    if (const Status table = check_section_table(checker, asset); table != Status::ok)
        return refusal(table, checker.fault());
    const bool is_sound = check_space(checker, asset.space) && check_skeleton(checker, asset) &&
                          check_materials(checker, asset) && check_meshes(checker, asset) &&
                          check_each(checker, asset.clips, [&](const Clip& clip) {
                              return check_clip(checker, asset, clip);
                          });
    const Status status = is_sound ? check_sections(checker, asset) : Status::damaged;
    return status == Status::ok ? Opened{&asset} : refusal(status, checker.fault());
}

const char* describe(Status status) {
    switch (status) {
        case Status::ok:
            return "the file is sound";
        case Status::not_sinew:
            return "this is not a .sinew";
        case Status::newer_version:
            return "the file is of a newer version of .sinew";
        case Status::truncated:
            return "the file is cut short";
        case Status::misaligned:
            return "the file's address in memory is not a multiple of 8";
        case Status::bad_checksum:
            return "the content does not match its checksum";
        case Status::compressed:
            return "the file is compressed: call runtime::decompress";
        case Status::damaged:
            break;
    }
    return "the content contradicts itself";
}

const Clip* find_clip(const Asset& asset, std::string_view name) {
    for (const Clip& clip : asset.clips) {
        if (clip.name.view() == name) return &clip;
    }
    return nullptr;
}

std::uint32_t find_node(const Asset& asset, std::string_view name) {
    for (std::uint32_t node = 0; node < asset.node_names.size(); ++node) {
        if (asset.node_names[node].view() == name) return node;
    }
    return no_index;
}

std::uint32_t find_morph(const Asset& asset, std::string_view name, std::uint32_t from) {
    std::uint32_t place = 0;
    for (const Mesh& mesh : asset.meshes) {
        for (const Morph& morph : mesh.morphs) {
            if (place >= from && morph.name.view() == name) return place;
            ++place;
        }
    }
    return no_index;
}

}  // namespace sinew::runtime

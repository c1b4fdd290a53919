#include "pack/clips.hpp"
#include "pack/floats.hpp"
#include "pack/levels.hpp"
#include "pack/meshes.hpp"
#include "pack/pack.hpp"
#include "pack/sections.hpp"
#include "sinew/runtime/compressed.hpp"

namespace sinew {
namespace pack {
namespace {

Texture unpack_texture(const runtime::Texture& packed) {
    return {.role = static_cast<TextureRole>(packed.role),
            .image = packed.image,
            .uv_set = packed.uv_set,
            .wrap_u = static_cast<Wrap>(packed.wrap_u),
            .wrap_v = static_cast<Wrap>(packed.wrap_v),
            .nearest = packed.nearest != 0,
            .strength = packed.strength,
            .uv_scale = {packed.uv_scale.x, packed.uv_scale.y},
            .uv_rotation = packed.uv_rotation,
            .uv_offset = {packed.uv_offset.x, packed.uv_offset.y}};
}

Material unpack_material(const runtime::Material& packed) {
    Material material{.name = std::string(packed.name.view()),
                      .base_color = Vec4f(widen(packed.base_color)),
                      .metallic = packed.metallic,
                      .roughness = packed.roughness,
                      .emissive = Vec3f(widen(packed.emissive)),
                      .alpha_mode = static_cast<AlphaMode>(packed.alpha_mode),
                      .alpha_cutoff = packed.alpha_cutoff,
                      .double_sided = packed.double_sided != 0,
                      .unlit = packed.unlit != 0};
    for (const runtime::Texture& texture : packed.textures)
        material.textures.push_back(unpack_texture(texture));
    return material;
}

/// What shades a vertex is copied to every corner that uses it.
void spend_on_corners(const runtime::Mesh& packed, Budget& budget) {
    const std::uint64_t bytes_each = sizeof(Vec3f) + sizeof(Vec4f) +
                                     std::uint64_t{packed.uv_sets.count} * sizeof(Vec2f) +
                                     std::uint64_t{packed.color_sets.count} * sizeof(Vec4f);
    budget.spend(packed.indices.size(), bytes_each, "the corners of a mesh");
}

const runtime::Asset& asset_or_error(const runtime::Opened& opened) {
    const char* cause = runtime::describe(opened.status);
    const Place place = Place::at_byte(opened.byte);
    switch (opened.status) {
        case runtime::Status::ok:
            return *opened.asset;
        case runtime::Status::not_sinew:
            throw Error(ErrorCode::unknown_format, cause, "Make one with `sinew convert`.", place);
        case runtime::Status::newer_version:
            throw Error(ErrorCode::unsupported, cause,
                        "Update Sinew, or convert the source again with this one.", place);
        case runtime::Status::misaligned:
            throw Error(ErrorCode::usage, cause, "Copy the bytes to a buffer of their own.");
        default:
            throw Error(ErrorCode::damaged, cause,
                        "Get the file again, or convert its source again.", place);
    }
}

}  // namespace

const runtime::Asset& open_asset(ByteView bytes) {
    return asset_or_error(runtime::open(bytes));
}

Bytes decompress_file(ByteView bytes, Budget& budget) {
    const std::size_t size = runtime::decompressed_size(bytes);
    if (size == 0) return {};
    budget.spend(size, 3, "a compressed .sinew");
    Bytes plain(size);
    asset_or_error(runtime::decompress(bytes, plain));
    return plain;
}

EngineSpace space_of(const runtime::Asset& asset) {
    const runtime::Space& space = asset.space;
    return {static_cast<Axis>(space.up), static_cast<Axis>(space.forward),
            static_cast<Handedness>(space.handedness), space.metres_per_unit,
            space.uv_origin == runtime::UvOrigin::top_left};
}

Mesh unpack_stored_mesh(const runtime::Asset& asset, const runtime::Mesh& packed, Budget& budget) {
    spend_on_corners(packed, budget);
    Mesh mesh = unpack_mesh(packed);
    for (std::size_t morph = 0; morph < mesh.morphs.size(); ++morph)
        mesh.morphs[morph].weight = asset.stored_morph_weights[packed.first_morph + morph];
    return mesh;
}

Character unpack(const runtime::Asset& asset, Budget& budget) {
    Character character;
    for (std::size_t node = 0; node < asset.parents.size(); ++node) {
        character.nodes.push_back({std::string(asset.node_names[node].view()), asset.parents[node],
                                   widen(asset.stored_locals[node]),
                                   static_cast<NodeKind>(asset.node_kinds[node])});
    }
    for (const runtime::Mesh& packed : asset.meshes)
        character.meshes.push_back(unpack_stored_mesh(asset, packed, budget));
    for (const runtime::Instance& instance : asset.instances)
        character.instances.push_back({instance.node, instance.mesh, instance.visible != 0});
    for (const runtime::Clip& clip : asset.clips)
        character.clips.push_back(unpack_clip(asset, clip, budget));
    for (const runtime::Material& material : asset.materials)
        character.materials.push_back(unpack_material(material));
    for (const runtime::Image& image : asset.images) {
        character.images.push_back(
            {std::string(image.name.view()), Bytes(image.bytes.begin(), image.bytes.end())});
    }
    unpack_sections(asset, character, budget);
    unpack_levels(asset, character, budget);
    character.origin.record = Source{asset.colors_tint != 0};
    leave_space(character, space_of(asset));
    return character;
}

}  // namespace pack

Character unpack_character(ByteView bytes, const Limits& limits) {
    Budget budget(limits);
    budget.earn(bytes.size());
    const Bytes plain = pack::decompress_file(bytes, budget);
    Character character = pack::unpack(pack::open_asset(plain.empty() ? bytes : plain), budget);
    validate(character);
    return character;
}

}  // namespace sinew

#include "asset.hpp"

#include "handles.hpp"
#include "sinew/model/limits.hpp"
#include "sinew/runtime/compressed.hpp"
#include "sinew/runtime/levels.hpp"
#include "sinew/runtime/metadata.hpp"

namespace sinew::c {
namespace {

ErrorCode code_of(runtime::Status status) {
    if (status == runtime::Status::not_sinew) return ErrorCode::unknown_format;
    return status == runtime::Status::newer_version ? ErrorCode::unsupported : ErrorCode::damaged;
}

/// Replaces compressed bytes by plain ones.
const runtime::Asset& open_in_place(Bytes& bytes) {
    runtime::Opened opened = runtime::open(bytes);
    if (opened.status == runtime::Status::compressed) {
        const Limits limits;
        const std::size_t size = runtime::decompressed_size(bytes);
        if (size > limits.expansion_bytes + limits.expansion_ratio * bytes.size())
            throw Error(ErrorCode::too_large, "the file would decompress to more than the limit",
                        "Write it without --compress.");
        Bytes room(size);
        opened = runtime::decompress(bytes, room);
        bytes = std::move(room);
    }
    if (opened.asset == nullptr)
        throw Error(code_of(opened.status), describe(opened.status),
                    "Convert it again with this Sinew. `sinew_load` reads other formats.",
                    Place::at_byte(opened.byte));
    return *opened.asset;
}

template <class Item>
const Item* items_of(const runtime::Array<Item>& items) {
    return items.empty() ? nullptr : items.data();
}

template <class Vector>
const float* floats_of(const runtime::Array<Vector>& items) {
    return reinterpret_cast<const float*>(items_of(items));
}

sinew_morph morph_info(const runtime::Morph& morph, Storage& storage) {
    const auto shape_info = [](const runtime::MorphShape& shape) {
        return sinew_morph_shape{items_of(shape.vertices), floats_of(shape.offsets),
                                 floats_of(shape.normal_offsets), shape.vertices.count,
                                 shape.full_weight};
    };
    return {storage.text(morph.name.view()), storage.array(morph.shapes, shape_info),
            morph.shapes.count};
}

sinew_mesh mesh_info(const runtime::Mesh& mesh, Storage& storage) {
    return {
        .name = storage.text(mesh.name.view()),
        .positions = floats_of(mesh.positions),
        .normals = floats_of(mesh.normals),
        .tangents = floats_of(mesh.tangents),
        .uv_sets = storage.array(mesh.uv_sets, [](const auto& set) { return floats_of(set.uvs); }),
        .color_sets =
            storage.array(mesh.color_sets, [](const auto& set) { return floats_of(set.colors); }),
        .dual_quaternion_share = items_of(mesh.dual_quaternion_share),
        .influences = as<const sinew_influences>(items_of(mesh.influences)),
        .indices = items_of(mesh.indices),
        .parts = as<const sinew_part>(items_of(mesh.parts)),
        .joints = as<const sinew_joint>(items_of(mesh.joints)),
        .morphs = storage.pointers(mesh.morphs,
                                   [&](const auto& one) { return morph_info(one, storage); }),
        .vertex_count = mesh.positions.count,
        .uv_set_count = mesh.uv_sets.count,
        .color_set_count = mesh.color_sets.count,
        .influence_set_count = mesh.influences.count / std::max(mesh.positions.count, 1U),
        .index_count = mesh.indices.count,
        .part_count = mesh.parts.count,
        .joint_count = mesh.joints.count,
        .morph_count = mesh.morphs.count,
        .first_morph = mesh.first_morph,
        .method = static_cast<std::uint32_t>(mesh.method),
    };
}

sinew_instance instance_info(const runtime::Instance& instance, sinew_asset& asset) {
    std::vector levels{asset.info.meshes[instance.mesh]};
    for (const runtime::LevelOfDetail& level : levels_of_detail(*asset.packed, instance))
        levels.push_back(asset.storage.keep(mesh_info(level.mesh, asset.storage)));
    return {asset.storage.keep(levels)->data(), count_of(levels), instance.mesh, instance.node,
            instance.visible};
}

sinew_material material_info(const runtime::Material& material, Storage& storage) {
    const runtime::Float4& color = material.base_color;
    return {
        .name = storage.text(material.name.view()),
        .textures = as<const sinew_texture>(items_of(material.textures)),
        .texture_count = material.textures.count,
        .base_color = {color.x, color.y, color.z, color.w},
        .emissive = {material.emissive.x, material.emissive.y, material.emissive.z},
        .metallic = material.metallic,
        .roughness = material.roughness,
        .alpha_cutoff = material.alpha_cutoff,
        .alpha_mode = static_cast<std::uint32_t>(material.alpha_mode),
        .double_sided = material.double_sided,
        .unlit = material.unlit,
    };
}

sinew_clip clip_info(const runtime::Clip& clip, sinew_asset& asset) {
    const std::span<const runtime::Event> own = events(*asset.packed, clip);
    const sinew_event* const named = asset.storage.array(own, [&](const runtime::Event& event) {
        return sinew_event{asset.storage.text(event.name.view()), event.time};
    });
    for (std::size_t at = 0; at < own.size(); ++at) asset.events[&own[at]] = &named[at];
    const auto& [low, high] = clip.bounds;
    return {
        .name = asset.storage.text(clip.name.view()),
        .events = named,
        .event_count = count_of(own),
        .duration = clip.duration,
        .rate = clip.rate,
        .bounds_low = {low.x, low.y, low.z},
        .bounds_high = {high.x, high.y, high.z},
        .loops = loops(*asset.packed, clip),
    };
}

sinew_space space_info(const runtime::Space& space) {
    const auto from_one = [](auto value) { return static_cast<std::uint32_t>(value) + 1; };
    return {space.metres_per_unit, from_one(space.up), from_one(space.forward),
            from_one(space.handedness), space.uv_origin == runtime::UvOrigin::top_left};
}

}  // namespace
}  // namespace sinew::c

using namespace sinew;
using namespace sinew::c;

sinew_asset::sinew_asset(Bytes file, const Report& loading)
    : bytes(std::move(file)), packed(&open_in_place(bytes)) {
    const runtime::Asset& asset = *packed;
    info.meshes =
        storage.pointers(asset.meshes, [&](const auto& mesh) { return mesh_info(mesh, storage); });
    info = {
        .node_names = storage.array(asset.node_names,
                                    [&](const auto& name) { return storage.text(name.view()); }),
        .parents = items_of(asset.parents),
        .stored_locals = as<const sinew_transform>(items_of(asset.stored_locals)),
        .meshes = info.meshes,
        .instances = storage.pointers(asset.instances,
                                      [&](const auto& one) { return instance_info(one, *this); }),
        .materials = storage.pointers(asset.materials,
                                      [&](const auto& one) { return material_info(one, storage); }),
        .images = storage.pointers(asset.images,
                                   [&](const runtime::Image& image) {
                                       return sinew_image{storage.text(image.name.view()),
                                                          items_of(image.bytes), image.bytes.count};
                                   }),
        .clips =
            storage.pointers(asset.clips, [&](const auto& clip) { return clip_info(clip, *this); }),
        .report = storage.entries(loading),
        .copyright = storage.text(copyright(asset)),
        .space = space_info(asset.space),
        .node_count = asset.parents.count,
        .morph_count = asset.stored_morph_weights.count,
        .mesh_count = asset.meshes.count,
        .instance_count = asset.instances.count,
        .material_count = asset.materials.count,
        .image_count = asset.images.count,
        .clip_count = asset.clips.count,
        .report_count = count_of(loading.entries()),
        .colors_tint = asset.colors_tint,
    };
}

sinew_status sinew_open(const void* bytes, size_t size, sinew_asset** asset) {
    return returning(asset, [&] {
        return make_handle(std::make_shared<sinew_asset>(bytes_of(bytes, size), Report()));
    });
}

sinew_status sinew_asset_get_info(const sinew_asset* asset, const sinew_asset_info** info) {
    return returning(info, [&] { return &object_of(asset)->info; });
}

sinew_status sinew_find_node(const sinew_asset* asset, const char* name, uint32_t* node) {
    return returning(node, [&] { return find_node(*object_of(asset)->packed, text_of(name)); });
}

sinew_status sinew_find_role(const sinew_asset* asset, const char* role, uint32_t* node) {
    return returning(node, [&] { return find_role(*object_of(asset)->packed, text_of(role)); });
}

sinew_status sinew_find_morph(const sinew_asset* asset, const char* name, uint32_t from,
                              uint32_t* place) {
    return returning(place,
                     [&] { return find_morph(*object_of(asset)->packed, text_of(name), from); });
}

sinew_status sinew_find_clip(const sinew_asset* asset, const char* name, uint32_t* clip) {
    return returning(clip, [&] {
        const std::shared_ptr owner = object_of(asset);
        const runtime::Clip* const found = find_clip(*owner->packed, text_of(name));
        return found == nullptr ? SINEW_NO_INDEX
                                : static_cast<uint32_t>(found - owner->packed->clips.data());
    });
}

void sinew_asset_destroy(sinew_asset* asset) {
    destroy_handle(asset);
}

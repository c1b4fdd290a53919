#include "pack/pack.hpp"

#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "edit/levels.hpp"
#include "pack/clips.hpp"
#include "pack/floats.hpp"
#include "pack/levels.hpp"
#include "pack/meshes.hpp"
#include "pack/sections.hpp"
#include "runtime/checksum.hpp"

namespace sinew {
namespace pack {
namespace {

/// Of the tolerance, in a compressed file. The rest is for rounding the meshes.
constexpr double clip_share = 0.55;

// The model's enumerations are numbered as the file's are.
template <class Model, class Packed>
constexpr bool is_same_number(Model model, Packed packed) {
    return static_cast<int>(model) == static_cast<int>(packed);
}
static_assert(is_same_number(NodeKind::helper, runtime::NodeKind::helper) &&
              is_same_number(TextureRole::emissive, runtime::TextureRole::emissive) &&
              is_same_number(Wrap::mirror, runtime::Wrap::mirror) &&
              is_same_number(Axis::minus_z, runtime::Axis::minus_z) &&
              is_same_number(AlphaMode::blend, runtime::AlphaMode::blend));

Error past_single_precision(Place place) {
    return {ErrorCode::mismatch, "a number is too large or too small for single precision",
            "Check the scene's scale with `sinew check`, or write another format.",
            std::move(place)};
}

/// `validate` bounds every number, but in-betweens that are close can still round to one weight.
void require_distinct_shapes(const Morph& morph) {
    std::optional<float> lower;
    for (const MorphShape& shape : morph.shapes) {
        const auto weight = static_cast<float>(shape.full_weight);
        if (!std::isnormal(weight) || weight == lower)
            throw past_single_precision(Place::at_item("morph " + in_quotes(morph.name)));
        lower = weight;
    }
}

void pack_nodes(Builder& builder, const std::vector<Node>& nodes) {
    runtime::Asset& asset = builder.asset();
    const auto parents = builder.allocate(asset.parents, nodes.size());
    const auto locals = builder.allocate(asset.stored_locals, nodes.size());
    const auto kinds = builder.allocate(asset.node_kinds, nodes.size());
    const auto names = builder.allocate(asset.node_names, nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        parents[node] = nodes[node].parent;
        locals[node] = narrow(nodes[node].local);
        kinds[node] = static_cast<runtime::NodeKind>(nodes[node].kind);
        builder.store(names[node], nodes[node].name);
    }
}

void pack_meshes(Builder& builder, const Character& character, VertexOrder order) {
    runtime::Asset& asset = builder.asset();
    std::vector<float> morph_weights;
    auto packed = builder.allocate(asset.meshes, character.meshes.size()).begin();
    for (const Mesh& mesh : character.meshes) {
        packed->first_morph = static_cast<std::uint32_t>(morph_weights.size());
        for (const Morph& morph : mesh.morphs) {
            require_distinct_shapes(morph);
            morph_weights.push_back(static_cast<float>(morph.weight));
        }
        pack_mesh(builder, mesh, order, *packed++);
    }
    builder.store(asset.stored_morph_weights, morph_weights);
    std::ranges::transform(
        character.instances, builder.allocate(asset.instances, character.instances.size()).begin(),
        [](const Instance& instance) {
            return runtime::Instance{instance.node, instance.mesh, instance.visible ? 1U : 0U};
        });
}

runtime::Texture pack_texture(const Texture& texture) {
    const Vec2f scale(texture.uv_scale);
    const Vec2f offset(texture.uv_offset);
    return {.role = static_cast<runtime::TextureRole>(texture.role),
            .wrap_u = static_cast<runtime::Wrap>(texture.wrap_u),
            .wrap_v = static_cast<runtime::Wrap>(texture.wrap_v),
            .nearest = texture.nearest,
            .image = texture.image,
            .uv_set = texture.uv_set,
            .strength = static_cast<float>(texture.strength),
            .uv_scale = {scale.x, scale.y},
            .uv_rotation = static_cast<float>(texture.uv_rotation),
            .uv_offset = {offset.x, offset.y}};
}

void pack_material(Builder& builder, const Material& material, runtime::Material& packed) {
    builder.store(packed.name, material.name);
    packed.base_color = narrow(glm::dvec4(material.base_color));
    packed.emissive = narrow(Vec3(material.emissive));
    packed.metallic = static_cast<float>(material.metallic);
    packed.roughness = static_cast<float>(material.roughness);
    packed.alpha_cutoff = static_cast<float>(material.alpha_cutoff);
    packed.alpha_mode = static_cast<runtime::AlphaMode>(material.alpha_mode);
    packed.double_sided = material.double_sided;
    packed.unlit = material.unlit;
    std::ranges::transform(material.textures,
                           builder.allocate(packed.textures, material.textures.size()).begin(),
                           pack_texture);
}

void pack_materials(Builder& builder, const Character& character) {
    runtime::Asset& asset = builder.asset();
    const bool has_data = std::ranges::any_of(character.meshes, [](const Mesh& mesh) {
        return !mesh.color_sets.empty() && mesh.color_sets[0].is_data;
    });
    asset.colors_tint = colors_always_tint(character) && !has_data ? 1 : 0;
    auto packed = builder.allocate(asset.materials, character.materials.size()).begin();
    for (const Material& material : character.materials)
        pack_material(builder, material, *packed++);

    const auto images = builder.allocate(asset.images, character.images.size());
    for (std::size_t image = 0; image < images.size(); ++image) {
        builder.store(images[image].name, character.images[image].name);
        builder.store(images[image].bytes, character.images[image].bytes);
    }
}

/// The file, with the header that vouches for it.
Bytes seal(const Builder& builder, const EngineSpace& space) {
    Bytes file = builder.bytes();
    auto& asset = *reinterpret_cast<runtime::Asset*>(file.data());
    std::memcpy(asset.signature, runtime::file_signature.data(), sizeof asset.signature);
    asset.version = std::max(asset.version, 1U);
    asset.space = {static_cast<float>(space.metres_per_unit), static_cast<runtime::Axis>(space.up),
                   static_cast<runtime::Axis>(space.forward),
                   static_cast<runtime::Handedness>(space.handedness),
                   space.flip_v ? runtime::UvOrigin::top_left : runtime::UvOrigin::bottom_left};
    asset.file_size = static_cast<std::uint32_t>(file.size());
    asset.checksum = runtime::checksum_of(file);
    return file;
}

/// Numbers that each fit a float can overflow one when a hierarchy multiplies them.
void review_clip(const runtime::Clip& clip, double tolerance, double metres_per_unit,
                 Report& report) {
    const std::string name = in_quotes(clip.name.view());
    const double size = glm::distance(widen(clip.bounds.low), widen(clip.bounds.high));
    if (!std::isfinite(size) || !std::isfinite(clip.error) || !std::isnormal(clip.rate))
        throw past_single_precision(Place::at_item("clip " + name));
    if (clip.error <= static_cast<float>(tolerance)) return;
    report.warn(
        "clip-past-tolerance",
        fmt::format("in single precision, clip {} is within {:.3g} mm and not {:.3g} mm", name,
                    clip.error * metres_per_unit * 1000, tolerance * metres_per_unit * 1000));
}

void report_losses(const Character& character, Report& report) {
    report.warn("weights-left-out", "left out weights that no mesh has",
                character.weight_sets.size());
    std::size_t polygons = 0;
    for (const Mesh& mesh : character.meshes) {
        for (std::size_t face = 0; face < mesh.faces.size(); ++face)
            polygons += mesh.faces[face].size() > 3 ? 1 : 0;
    }
    report.note("triangulated", "a .sinew holds triangles: split larger faces", polygons);
}

}  // namespace

bool colors_always_tint(const Character& character) {
    const auto* source = std::any_cast<Source>(&character.origin.record);
    return source != nullptr ? source->colors_tint : character.origin.traits.colors_tint;
}

Bytes pack_in_space(const Character& with_levels, const EngineSpace& space, Report& report,
                    std::optional<double> tolerance, bool compress) {
    if (tolerance && !(*tolerance >= 0 && std::isfinite(*tolerance))) {
        throw Error(ErrorCode::usage, "the tolerance is not a length", "Give one such as 0.1mm.");
    }
    validate(with_levels);
    std::optional<Character> without_levels;
    if (!with_levels.levels.empty()) without_levels = at_level(with_levels, 0);
    const Character& character = without_levels ? *without_levels : with_levels;
    const double unit = space.metres_per_unit;
    const double whole =
        (tolerance ? *tolerance : default_tolerance(character, unit) * (compress ? 10 : 1)) / unit;
    const bool rounds_meshes = compress && !character.meshes.empty();
    const double allowed = rounds_meshes ? whole * clip_share : whole;

    Builder builder;
    auto* levels = pack_sections(builder, character, space, !with_levels.levels.empty());
    pack_nodes(builder, character.nodes);
    const VertexOrder order = compress ? VertexOrder::by_first_use : VertexOrder::by_joints;
    pack_meshes(builder, character, order);
    if (levels != nullptr) pack_levels(builder, with_levels, order, *levels);
    // The default of a compressed file is as much as verification allows.
    pack_clips(builder, character, allowed, tolerance.has_value() || compress, unit, report);
    pack_materials(builder, character);
    Bytes file = seal(builder, space);

    // Only rounding can make a valid character into a file that the runtime refuses.
    const runtime::Opened opened = runtime::open(file);
    if (opened.asset == nullptr) throw past_single_precision(Place::at_byte(opened.byte));
    for (const runtime::Clip& clip : opened.asset->clips) review_clip(clip, allowed, unit, report);
    report_losses(character, report);
    if (!compress) return file;

    const std::vector<MeshSteps> steps =
        choose_mesh_steps(character, character.clips.empty() ? 0.9 * whole : whole - allowed);
    Builder outer;
    pack_compressed(outer, file.size(), compress_asset(*opened.asset, steps));
    return seal(outer, space);
}

}  // namespace pack

Bytes pack_character(const Character& character, Report& report, std::optional<double> tolerance) {
    return pack::pack_in_space(character, {}, report, tolerance);
}

}  // namespace sinew

#include "formats/maya/materials.hpp"

#include <algorithm>

#include <glm/common.hpp>

#include "formats/maya/lenient.hpp"
#include "model/messages.hpp"

namespace sinew::maya {
namespace {

constexpr Name instance_groups{"iog", "instObjGroups"};
constexpr Name object_groups{"og", "objectGroups"};

/// The list of a group's faces is on the shape, or on the `groupParts` with the same id.
std::optional<Words> faces_of_group(const Graph& graph, const SceneNode& shape, const Plug& group,
                                    std::span<const SceneNode* const> group_parts) {
    const auto is_of_group = [&](const Plug& plug, const Name& child) {
        return plug.is({instance_groups, object_groups, child}) &&
               plug[0].first == group[0].first && plug[1].first == group[1].first;
    };
    std::optional<Words> list;
    graph.for_settings(shape, instance_groups, [&](Setting& setting) {
        if (is_of_group(setting.plug, {"gcl", "objectGrpCompList"})) list = setting.values;
    });
    graph.spend(shape.inputs.size());
    for (const Wire& wire : shape.inputs) {
        if (!is_of_group(Plug(wire.own_plug), {"gid", "objectGroupId"})) continue;
        for (const SceneNode* parts : group_parts) {
            const Wire* id = graph.input_of(*parts, {{"gi", "groupId"}});
            if (id != nullptr && id->other == wire.other)
                list = graph.values(*parts, {"ic", "inputComponents"});
        }
    }
    return list;
}

Vec3f as_color(const Vec3& color) {
    return glm::clamp(color, 0.0, 1.0);
}

bool is_physical(const SceneNode& shader) {
    return shader.type.ends_with("Surface");
}

Name color_of(const SceneNode& shader) {
    if (!is_physical(shader)) return {"c", "color"};
    return {shader.type == "aiStandardSurface" ? "base_color" : "bc", "baseColor"};
}

void read_factors(const Graph& graph, const SceneNode& shader, Material& material) {
    const Name color = color_of(shader);
    if (is_physical(shader)) {
        material.base_color = {as_color(graph.vector(shader, color, Vec3(0.8))),
                               as_color(graph.vector(shader, {"op", "opacity"}, Vec3(1))).g};
        material.metallic = std::clamp(graph.number(shader, {"m", "metalness"}, 0), 0.0, 1.0);
        material.roughness =
            std::clamp(graph.number(shader, {"sr", "specularRoughness"}, 0.4), 0.0, 1.0);
    } else {
        const double diffuse = graph.number(shader, {"dc", "diffuse"}, 0.8);
        material.base_color = {
            as_color(graph.vector(shader, color, Vec3(0.5)) * diffuse),
            1 - as_color(graph.vector(shader, {"it", "transparency"}, Vec3(0))).g};
        material.emissive = as_color(graph.vector(shader, {"ic", "incandescence"}, Vec3(0)));
    }
}

}  // namespace

void MaterialReader::assign(const SceneNode& shape, std::span<const SceneNode* const> group_parts,
                            Mesh& mesh) {
    for (const Wire& wire : shape.outputs) {
        const Plug plug(wire.own_plug);
        const bool is_shading =
            wire.other->type == "shadingEngine" || wire.other->name == "initialShadingGroup";
        // Instances share the first one's materials.
        if (!is_shading || instance_groups != plug[0].name || plug[0].first != 0) continue;
        const Index material = material_of(*wire.other);
        const std::size_t count = mesh.faces.size();
        graph_.spend(count);
        mesh.face_materials.resize(count, no_index);
        if (plug.size() == 1) {
            std::ranges::replace(mesh.face_materials, no_index, material);
        } else if (std::optional<Words> list = faces_of_group(graph_, shape, plug, group_parts)) {
            // History that was passed over may have made more faces than there are here.
            const std::vector<Index> faces =
                read_components(*list, count, count + (std::size_t{1} << 24U));
            graph_.spend(faces.size());
            for (const Index face : faces) {
                if (face < count) mesh.face_materials[face] = material;
            }
        }
    }
}

Index MaterialReader::material_of(const SceneNode& shading_group) {
    const Wire* wire = graph_.input_of(shading_group, {{"ss", "surfaceShader"}});
    if (wire == nullptr) return no_index;
    const SceneNode& shader = *wire->other;
    if (const auto known = materials_.find(&shader); known != materials_.end())
        return known->second;

    Material material{shader.name};
    // A plug-in's shader may use the same names for other kinds of value.
    read_or_leave_out(graph_, "the shader " + in_quotes(shader.name),
                      [&] { read_factors(graph_, shader, material); });
    if (material.base_color.a < 1) material.alpha_mode = AlphaMode::blend;
    if (add_texture(shader, color_of(shader), TextureRole::base_color, material))
        material.base_color = {1, 1, 1, material.base_color.a};

    const auto is_texture = [](const Wire& input) {
        return input.other->type == "file" || input.other->type == "bump2d";
    };
    const auto connected =
        static_cast<std::size_t>(std::ranges::count_if(shader.inputs, is_texture));
    graph_.input().report().note("skipped-texture", "skipped textures other than the base colour's",
                                 connected - std::min(connected, material.textures.size()));
    const auto index = static_cast<Index>(character_.materials.size());
    character_.materials.push_back(std::move(material));
    materials_.emplace(&shader, index);
    return index;
}

/// Whether it added one whose image was found.
bool MaterialReader::add_texture(const SceneNode& shader, const Name& attribute, TextureRole role,
                                 Material& material) {
    const Wire* wire = graph_.input_of(shader, {attribute});
    std::optional<Words> path =
        wire == nullptr ? std::nullopt : graph_.values(*wire->other, {"ftn", "fileTextureName"});
    if (!path) return false;
    const auto [image, is_new] =
        images_.try_emplace(path->string(), static_cast<Index>(character_.images.size()));
    if (is_new) character_.images.push_back(graph_.input().read_image({image->first}));

    Texture& texture = material.textures.emplace_back(Texture{role, image->second});
    if (const Wire* placement = graph_.input_of(*wire->other, {{"uv", "uvCoord"}})) {
        if (auto repeat = graph_.values(*placement->other, {"re", "repeatUV"}))
            texture.uv_scale = {repeat->number(), repeat->number()};
        if (auto offset = graph_.values(*placement->other, {"of", "offset"}))
            texture.uv_offset = {offset->number(), offset->number()};
    }
    return !character_.images[image->second].bytes.empty();
}

}  // namespace sinew::maya

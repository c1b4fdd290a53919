#include "formats/mmd/model.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <glm/gtc/color_space.hpp>

#include "base/messages.hpp"
#include "formats/material_heuristics.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew::mmd {
namespace {

/// Makes a root of one bone in each cycle of parents, and returns how many.
std::size_t break_cycles(std::vector<Bone>& bones) {
    std::size_t cycles = 0;
    std::vector<Index> reached_from(bones.size(), no_index);
    for (Index start = 0; start < bones.size(); ++start) {
        Index bone = start;
        for (; bone != no_index && reached_from[bone] == no_index; bone = bones[bone].parent)
            reached_from[bone] = start;
        if (bone == no_index || reached_from[bone] != start) continue;
        bones[bone].parent = no_index;
        ++cycles;
    }
    return cycles;
}

/// Editing leaves such references in models that MMD still plays.
void drop_broken_references(Model& model, Report& report) {
    Rig& rig = model.rig;
    std::size_t broken = 0;
    const auto lacks = [&](const auto& list, Index index) {
        broken += index >= list.size() && index != no_index ? 1 : 0;
        return index >= list.size();
    };
    for (Bone& bone : rig.bones) {
        if (lacks(rig.bones, bone.parent)) bone.parent = no_index;
    }
    for (Rig::Step& step : rig.steps) {
        if (auto* chain = std::get_if<IkChain>(&step))
            std::erase_if(chain->links,
                          [&](const IkLink& one) { return lacks(rig.bones, one.bone); });
    }
    std::erase_if(rig.steps, [&](const Rig::Step& step) {
        if (const auto* append = std::get_if<Append>(&step))
            return lacks(rig.bones, append->source) || append->source == append->bone;
        const auto& chain = std::get<IkChain>(step);
        return lacks(rig.bones, chain.goal) || lacks(rig.bones, chain.tip);
    });
    for (RigMorph& morph : rig.morphs) {
        std::erase_if(morph.members, [&](const auto& one) { return lacks(rig.morphs, one.morph); });
        std::erase_if(morph.bones, [&](const auto& one) { return lacks(rig.bones, one.first); });
    }
    for (std::vector<VertexOffset>& shape : model.shapes)
        std::erase_if(shape, [&](const auto& one) { return lacks(model.vertices, one.vertex); });
    report.lose("mmd-reference",
                "left out references to bones, morphs or points that are not there", broken);
    report.lose("mmd-cycle", "made roots of bones that were their own ancestors",
                break_cycles(rig.bones));
}

void add_faces(const Model& model, Mesh& mesh) {
    if (model.corners.size() % 3 != 0) throw damaged("the last triangle lacks a corner");
    if (model.corners.empty()) return;
    if (std::ranges::max(model.corners) >= model.vertices.size())
        throw damaged("a face uses a point that is not there");
    std::vector<Vec2f>& uvs = mesh.uv_sets.emplace_back(UvSet{"uv"}).uvs;
    for (std::size_t at = 0; at < model.corners.size(); at += 3) {
        const std::array face{model.corners[at], model.corners[at + 2], model.corners[at + 1]};
        mesh.faces.push_back(face);
        for (const Index point : face) {
            const Vertex& vertex = model.vertices[point];
            mesh.normals.emplace_back(unit_or(to_sinew(vertex.normal), Vec3(0)));
            uvs.emplace_back(vertex.uv.x, 1 - vertex.uv.y);
        }
    }
    for (Index material = 0; material < model.materials.size(); ++material) {
        const std::size_t faces = model.materials[material].corners / 3;
        if (faces > mesh.faces.size() - mesh.face_materials.size())
            throw damaged("the materials have more faces than the mesh");
        mesh.face_materials.insert(mesh.face_materials.end(), faces, material);
    }
    mesh.face_materials.resize(mesh.faces.size(), no_index);
}

/// Its joints are the bones that have weights.
Skin build_skin(Model& model) {
    const std::vector<Bone>& bones = model.rig.bones;
    std::erase_if(model.weights, [](const PointWeight& one) {
        return one.influence.joint == no_index || one.influence.weight == 0;
    });
    std::map<Index, Index> joint_of_bone;
    for (const PointWeight& one : model.weights) joint_of_bone[one.influence.joint];
    Skin skin{.name = model.rig.name};
    for (auto& [bone, joint] : joint_of_bone) {
        if (bone >= bones.size())
            throw damaged("a point has a weight for a bone that is not there");
        joint = static_cast<Index>(skin.joints.size());
        skin.joints.push_back({bone, Transform{-to_sinew(bones[bone].position)}.matrix(), bone});
    }
    for (PointWeight& one : model.weights) one.influence.joint = joint_of_bone[one.influence.joint];
    skin.weights = gather_weights(model.weights, model.vertices.size());
    if (std::ranges::none_of(model.vertices, &Vertex::has_dual_quaternions)) return skin;
    skin.method = SkinningMethod::blended;
    for (const Vertex& vertex : model.vertices)
        skin.dual_quaternion_share.push_back(vertex.has_dual_quaternions ? 1 : 0);
    return skin;
}

/// Offsets of one vertex add up.
MorphShape build_shape(std::vector<VertexOffset> offsets) {
    std::ranges::stable_sort(offsets, {}, &VertexOffset::vertex);
    MorphShape shape;
    for (const auto& [vertex, offset] : offsets) {
        if (shape.points.empty() || shape.points.back() != vertex) {
            shape.points.push_back(vertex);
            shape.offsets.emplace_back(0);
        }
        shape.offsets.back() += to_sinew(offset);
    }
    return shape;
}

Mesh build_mesh(Model& model) {
    Mesh mesh = empty_mesh_of(model.rig);
    for (const Vertex& vertex : model.vertices) mesh.points.push_back(to_sinew(vertex.position));
    add_faces(model, mesh);
    for (std::size_t at = 0; at < mesh.morphs.size(); ++at)
        mesh.morphs[at].shapes = {build_shape(std::move(model.shapes[at]))};
    if (model.rig.bones.empty()) return mesh;
    if (Skin skin = build_skin(model); !skin.joints.empty()) mesh.skin = std::move(skin);
    return mesh;
}

void add_materials(const Model& model, Character& character, Input& input) {
    // MMD adds the ambient colour to the diffuse under its light, and works in sRGB.
    constexpr double default_light = 0.6;
    std::map<std::string, Index> images;
    for (const ModelMaterial& source : model.materials) {
        const Vec3 color = glm::clamp(source.diffuse * default_light + source.ambient, 0.0, 1.0);
        Material& material = character.materials.emplace_back(Material{
            .name = source.name,
            .base_color = {glm::convertSRGBToLinear(color), std::clamp(source.alpha, 0.0, 1.0)},
            .alpha_mode = source.alpha < 1 ? AlphaMode::blend : AlphaMode::opaque,
            .double_sided = source.is_two_sided});
        input.report().note("mmd-sphere-map", "left out sphere maps",
                            source.has_sphere_map ? 1 : 0);
        if (source.texture.empty()) continue;
        const auto [image, is_new] =
            images.try_emplace(source.texture, static_cast<Index>(images.size()));
        if (is_new) {
            std::string path = source.texture;
            std::ranges::replace(path, '\\', '/');
            character.images.push_back(input.read_image({path}));
        }
        material.textures.push_back({TextureRole::base_color, image->second});
    }
    find_cut_outs(character, input, OtherAlpha::blends);
}

void report_left_out(const Model& model, Report& report) {
    const Rig& rig = model.rig;
    report.note("mmd-toon", "left out toon shading and outlines", model.materials.empty() ? 0 : 1);
    report.note("mmd-rig",
                "IK, append bones, and bone, group and flip morphs are kept only as the keys that "
                "they give to a .vmd",
                rig.steps.size() + std::ranges::count_if(rig.morphs, [](const RigMorph& morph) {
                    return !morph.members.empty() || !morph.bones.empty();
                }));
    report.note("mmd-morph", "left out morphs of UVs, materials and physics",
                std::ranges::count(rig.morphs, RigMorph::Kind::other, &RigMorph::kind));
    report.note("mmd-bodies", "left out the physics of rigid and soft bodies",
                rig.simulated_bodies);
}

}  // namespace

Character build_character(Model model, Input& input) {
    if (model.rig.name.empty()) model.rig.name = path_text(input.path().stem());
    drop_broken_references(model, input.report());
    fit_sdef(model, input.report());
    Character character{nodes_of(model.rig)};
    if (!model.vertices.empty() || !model.corners.empty()) {
        character.meshes.push_back(build_mesh(model));
        character.instances.push_back({static_cast<Index>(model.rig.bones.size()), 0});
    }
    add_materials(model, character, input);
    put_parents_first(character);
    report_left_out(model, input.report());
    // Authors state their terms of use here.
    if (!model.comment.empty()) character.properties.push_back({"comment", model.comment});
    model.rig.file_size = input.bytes().size();
    character.origin.record = std::make_shared<const Rig>(std::move(model.rig));
    input.state_space(stated_space);
    return character;
}

}  // namespace sinew::mmd

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "model/math.hpp"
#include "sinew/model/character.hpp"

namespace sinew {
namespace {

// Writers store single precision, so a number must fit that with room for arithmetic.
bool is_sound(double number) {
    return std::abs(number) < 1e30;
}

template <class Vector>
    requires requires { Vector::length(); }
bool is_sound(const Vector& vector) {
    for (int part = 0; part < Vector::length(); ++part) {
        if (!is_sound(vector[part])) return false;
    }
    return true;
}

template <class Item>
bool all_sound(const std::vector<Item>& items) {
    return std::ranges::all_of(items, [](const Item& item) { return is_sound(item); });
}

template <class Item>
bool strictly_ascending(const std::vector<Item>& items) {
    return std::ranges::adjacent_find(items, std::greater_equal{}) == items.end();
}

bool is_unit(const Quat& rotation) {
    return std::abs(glm::length(rotation) - 1) < 1e-3;
}

/// The part of the character that is being checked.
struct Subject {
    const char* kind;
    std::string_view name;

    void require(bool holds, const char* fault) const {
        if (!holds) fail(fault);
    }
    [[noreturn]] void fail(const char* fault) const {
        throw damaged(fault, Place::at_item(fmt::format("{} {}", kind, in_quotes(name))));
    }
};

void check_node(const Node& node, std::size_t index) {
    const Subject subject{"node", node.name};
    subject.require(node.parent == no_index || node.parent < index, "it comes before its parent");
    subject.require(is_sound(node.local.translation) && is_sound(node.local.scale),
                    "its transform is not finite");
    subject.require(is_unit(node.local.rotation), "its rotation is not of unit length");
}

void check_weights(const Rows<Influence>& weights, std::size_t joint_count,
                   const Subject& subject) {
    std::vector<std::size_t> last_point(joint_count, weights.size());
    for (std::size_t point = 0; point < weights.size(); ++point) {
        for (const Influence& influence : weights[point]) {
            subject.require(influence.joint < joint_count, "a weight is for no joint");
            subject.require(is_sound(influence.weight), "a weight is not finite");
            subject.require(last_point[influence.joint] != point, "a point names a joint twice");
            last_point[influence.joint] = point;
        }
    }
}

void check_weight_set(const WeightSet& set) {
    const Subject subject{"weights of", set.mesh};
    const std::size_t count = set.weights.size();
    check_weights(set.weights, set.joints.size(), subject);
    subject.require(
        set.positions.empty() || (set.positions.size() == count && all_sound(set.positions)),
        "a position is missing or not finite");
    subject.require(
        set.method != SkinningMethod::blended ||
            (set.dual_quaternion_share.size() == count && all_sound(set.dual_quaternion_share)),
        "it lacks a finite dual-quaternion share for each point");
    subject.require(set.maps.empty() || (set.maps.size() == set.joints.size() && count == 0),
                    "it has maps, but not one for each joint and nothing else");
    for (const WeightMap& map : set.maps) {
        subject.require(map.width > 0 && map.height > 0 && map.texels.size() % map.width == 0 &&
                            map.texels.size() / map.width == map.height,
                        "a map is empty, or not of the size that it states");
    }
}

void check_skin(const Skin& skin, const Mesh& mesh, std::size_t node_count) {
    const Subject subject{"skin of mesh", mesh.name};
    for (const Joint& joint : skin.joints) {
        subject.require(joint.node < node_count, "a joint is not a node");
        subject.require(is_sound(joint.inverse_bind), "an inverse bind matrix is not finite");
    }
    subject.require(skin.weights.size() == mesh.points.size(), "it is for another count of points");
    check_weights(skin.weights, skin.joints.size(), subject);
    subject.require(skin.method != SkinningMethod::blended ||
                        (skin.dual_quaternion_share.size() == mesh.points.size() &&
                         all_sound(skin.dual_quaternion_share)),
                    "it lacks a finite dual-quaternion share for each point");
}

void check_morph(const Morph& morph, std::size_t point_count) {
    const Subject subject{"morph", morph.name};
    subject.require(!morph.shapes.empty(), "it has no shape");
    subject.require(is_sound(morph.weight), "its weight is not finite");
    std::vector<double> full_weights;
    for (const MorphShape& shape : morph.shapes) {
        full_weights.push_back(shape.full_weight);
        subject.require(shape.full_weight != 0, "a shape has a full weight of zero");
        subject.require(strictly_ascending(shape.points), "its points are not in order");
        subject.require(shape.points.empty() || shape.points.back() < point_count,
                        "it moves a point that is not there");
        subject.require(shape.offsets.size() == shape.points.size() &&
                            (shape.normal_offsets.empty() ||
                             shape.normal_offsets.size() == shape.points.size()),
                        "it has not one offset for each of its points");
        subject.require(all_sound(shape.offsets) && all_sound(shape.normal_offsets),
                        "an offset is not finite");
    }
    subject.require(all_sound(full_weights) && strictly_ascending(full_weights),
                    "its in-betweens are not in order");
}

void check_mesh(const Mesh& mesh, const Character& character) {
    const Subject subject{"mesh", mesh.name};
    subject.require(all_sound(mesh.points), "a point is not finite");
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
        subject.require(mesh.faces[face].size() >= 3, "a face has fewer than three corners");
    }
    for (const Index point : mesh.faces.items()) {
        subject.require(point < mesh.points.size(), "a face uses a point that is not there");
    }
    subject.require(mesh.face_materials.empty() || mesh.face_materials.size() == mesh.faces.size(),
                    "it has not one material for each face");
    for (const Index material : mesh.face_materials) {
        subject.require(material == no_index || material < character.materials.size(),
                        "a face uses a material that is not there");
    }

    const auto fits = [&](const auto& values) {
        return values.size() == mesh.corner_count() && all_sound(values);
    };
    subject.require(mesh.normals.empty() || fits(mesh.normals),
                    "a normal is missing or not finite");
    subject.require(mesh.tangents.empty() || fits(mesh.tangents),
                    "a tangent is missing or not finite");
    for (const UvSet& set : mesh.uv_sets) {
        subject.require(fits(set.uvs), "a UV is missing or not finite");
    }
    for (const ColorSet& set : mesh.color_sets) {
        subject.require(fits(set.colors), "a colour is missing or not finite");
    }

    if (mesh.skin) check_skin(*mesh.skin, mesh, character.nodes.size());
    for (const Morph& morph : mesh.morphs) check_morph(morph, mesh.points.size());
}

void check_material(const Material& material, std::size_t image_count) {
    const Subject subject{"material", material.name};
    subject.require(
        is_sound(material.base_color) && is_sound(material.emissive) &&
            is_sound(Vec3(material.metallic, material.roughness, material.alpha_cutoff)),
        "a value is not finite");
    for (const Texture& texture : material.textures) {
        subject.require(texture.image < image_count, "a texture has no image");
        subject.require(is_sound(texture.uv_scale) && is_sound(texture.uv_offset) &&
                            is_sound(texture.uv_rotation) && is_sound(texture.strength),
                        "a texture's placement is not finite");
    }
}

template <class Value>
void check_keys(const Keys<Value>& keys, const Subject& subject) {
    const std::size_t count = keys.times.size();
    subject.require(keys.values.size() == count, "a track has not one value for each key");
    subject.require(keys.interpolation != Interpolation::cubic ||
                        (keys.in_slopes.size() == count && keys.out_slopes.size() == count),
                    "a cubic track has not two slopes for each key");
    subject.require(all_sound(keys.times) && all_sound(keys.values) && all_sound(keys.in_slopes) &&
                        all_sound(keys.out_slopes),
                    "a key is not finite");
    subject.require(strictly_ascending(keys.times), "keys are not in order of time");
}

void check_clip(const Clip& clip, const Character& character) {
    const Subject subject{"clip", clip.name};
    subject.require(is_sound(clip.rate) && clip.rate > 0, "its rate is not above zero");
    subject.require(is_sound(clip.duration) && clip.duration >= 0, "its duration is not a time");
    subject.require(std::ranges::all_of(clip.events,
                                        [](const ClipEvent& event) {
                                            return is_sound(event.time) && event.time >= 0;
                                        }) &&
                        std::ranges::is_sorted(clip.events, {}, &ClipEvent::time),
                    "its events are not at ascending times");
    std::set<std::pair<Index, Index>> targets;
    for (const NodeTrack& track : clip.node_tracks) {
        subject.require(track.node < character.nodes.size(), "a track is for no node");
        subject.require(targets.emplace(no_index, track.node).second, "a node has two tracks");
        check_keys(track.translation, subject);
        check_keys(track.rotation, subject);
        check_keys(track.scale, subject);
        subject.require(std::ranges::all_of(track.rotation.values, is_unit),
                        "a rotation is not of unit length");
    }
    for (const MorphTrack& track : clip.morph_tracks) {
        subject.require(track.mesh < character.meshes.size() &&
                            track.morph < character.meshes[track.mesh].morphs.size(),
                        "a track is for no morph");
        subject.require(targets.emplace(track.mesh, track.morph).second, "a morph has two tracks");
        check_keys(track.weight, subject);
    }
    std::set<Index> instances;
    for (const VisibilityTrack& track : clip.visibility_tracks) {
        subject.require(track.instance < character.instances.size(), "a track is for no instance");
        subject.require(instances.insert(track.instance).second, "an instance has two tracks");
        subject.require(track.visible.interpolation == Interpolation::step,
                        "visibility keys are not step keys");
        check_keys(track.visible, subject);
    }
}

void check_levels(const Character& character) {
    std::vector<bool> is_taken(character.meshes.size());
    for (const Instance& instance : character.instances) is_taken[instance.mesh] = true;
    for (const Clip& clip : character.clips) {
        for (const MorphTrack& track : clip.morph_tracks) is_taken[track.mesh] = true;
    }
    for (const LevelOfDetail& level : character.levels) {
        if (std::max(level.full_mesh, level.mesh) >= is_taken.size())
            throw damaged("a level of detail names a mesh that is not there");
        is_taken[level.full_mesh] = true;
    }
    for (const LevelOfDetail& level : character.levels) {
        const Mesh& full = character.meshes[level.full_mesh];
        const Mesh& lower = character.meshes[level.mesh];
        const Subject subject{"level of detail", lower.name};
        subject.require(!is_taken[level.mesh], "its mesh has another use too");
        is_taken[level.mesh] = true;
        subject.require(!lower.faces.empty() && !full.faces.empty(),
                        "it or its full mesh has no faces");
        subject.require(lower.morphs.size() == full.morphs.size(),
                        "it has not the morphs of its full mesh");
        subject.require(is_sound(level.error) && level.error >= 0, "its error is not a length");
    }
}

}  // namespace

void validate(const Character& character) {
    for (std::size_t node = 0; node < character.nodes.size(); ++node) {
        check_node(character.nodes[node], node);
    }
    for (const Mesh& mesh : character.meshes) check_mesh(mesh, character);
    for (const Instance& instance : character.instances) {
        if (instance.node >= character.nodes.size() || instance.mesh >= character.meshes.size()) {
            throw damaged("an instance names a node or a mesh that is not there");
        }
    }
    for (const Material& material : character.materials) {
        check_material(material, character.images.size());
    }
    for (const Clip& clip : character.clips) check_clip(clip, character);
    for (const WeightSet& set : character.weight_sets) check_weight_set(set);
    check_levels(character);
}

}  // namespace sinew

#include "edit/join_groups.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "edit/draws.hpp"
#include "geometry/disjoint_sets.hpp"
#include "model/math.hpp"
#include "skeleton/bind_pose.hpp"
#include "skeleton/bind_space.hpp"
#include "skeleton/morph_key.hpp"

namespace sinew {
namespace {

/// A morph, and its keys in each clip that has any.
struct KeyedMorph {
    const Morph* morph = nullptr;
    std::map<const Clip*, const Keys<double>*> keys;
};

/// All that decides whether some instances can join others.
struct JoinTraits {
    std::string_view obstacle;  ///< Why it can join nothing, if so.
    std::optional<SkinningMethod> method;
    Mat4 placement{1.0};
    bool has_tangents = false;
    bool derives_tangents = false;  ///< It has a normal map, and an engine makes its tangents.
    std::size_t uv_sets = 0;
    bool borrows_uvs = false;  ///< A texture names a set that it lacks, and so uses its first.
    std::vector<const ColorSet*> color_sets;
    std::map<MorphId, KeyedMorph> morphs;
};

bool play_alike(const KeyedMorph& a, const KeyedMorph& b) {
    const auto values = [](const auto& entry) {
        const Keys<double>& keys = *entry.second;
        return std::tie(entry.first, keys.interpolation, keys.times, keys.values, keys.in_slopes,
                        keys.out_slopes);
    };
    return a.morph->name == b.morph->name && a.morph->weight == b.morph->weight &&
           std::ranges::equal(a.morph->shapes, b.morph->shapes, {}, &MorphShape::full_weight,
                              &MorphShape::full_weight) &&
           std::ranges::equal(a.keys, b.keys, {}, values, values);
}

std::string_view shading_conflict(const JoinTraits& a, const JoinTraits& b) {
    if ((a.has_tangents && b.derives_tangents) || (b.has_tangents && a.derives_tangents))
        return "only one has tangents, and the other has a normal map";
    if ((a.borrows_uvs && b.uv_sets > a.uv_sets) || (b.borrows_uvs && a.uv_sets > b.uv_sets))
        return "only one has the UV set that a texture names";
    for (std::size_t set = 0; set < std::min(a.color_sets.size(), b.color_sets.size()); ++set) {
        const ColorSet& ours = *a.color_sets[set];
        const ColorSet& theirs = *b.color_sets[set];
        if (ours.is_data != theirs.is_data || (ours.is_data && ours.name != theirs.name))
            return "their colour sets hold different data";
    }
    return {};
}

/// Why the two cannot join, or nothing.
std::string_view join_conflict(const JoinTraits& a, const JoinTraits& b) {
    // A point with one joint goes to the same place by any method, so a rigid part suits all.
    if (a.method && b.method) {
        if (a.method != b.method) return "they are skinned by different methods";
        // Dual quaternions blend scale about the mesh's origin, so no other space will do.
        if (a.method != SkinningMethod::linear &&
            max_difference(glm::inverse(a.placement) * b.placement, Mat4(1.0)) > 1e-6)
            return "their dual-quaternion skins were bound in different spaces";
    }
    for (const auto& [id, morph] : b.morphs) {
        const auto twin = a.morphs.find(id);
        if (twin != a.morphs.end() && !play_alike(twin->second, morph))
            return "their morphs have one name and play differently";
    }
    return shading_conflict(a, b);
}

void absorb_traits(JoinTraits& all, JoinTraits& more) {
    all.has_tangents = all.has_tangents || more.has_tangents;
    all.derives_tangents = all.derives_tangents || more.derives_tangents;
    all.borrows_uvs = all.borrows_uvs || more.borrows_uvs;
    all.uv_sets = std::max(all.uv_sets, more.uv_sets);
    if (more.color_sets.size() > all.color_sets.size()) all.color_sets = more.color_sets;
    all.morphs.merge(more.morphs);
}

/// For each node, whether a clip mirrors it, or it is stored too small to hold a mesh's shape in
/// single precision. A skin's winding cannot change from frame to frame, as a rigid mesh's does.
std::vector<bool> unsteady_nodes(const Character& character) {
    const std::vector<Node>& nodes = character.nodes;
    std::vector<bool> is_unsteady(nodes.size());
    for (const Clip& clip : character.clips) {
        for (const NodeTrack& track : clip.node_tracks) {
            const Vec3 stored = nodes[track.node].local.scale;
            for (const Vec3& scale : track.scale.values) {
                const Vec3 ratio = scale / stored;
                if (ratio.x * ratio.y * ratio.z < -1e-9 || !(glm::length(ratio) < 200))
                    is_unsteady[track.node] = true;
            }
        }
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (nodes[node].parent != no_index && is_unsteady[nodes[node].parent])
            is_unsteady[node] = true;
    }
    return is_unsteady;
}

class TraitFinder {
public:
    explicit TraitFinder(const Character& character)
        : character_(character),
          pose_(stored_pose(character)),
          stored_(world_matrices(character, pose_)),
          bound_(find_bind_pose(character)),
          is_unsteady_(unsteady_nodes(character)) {
        for (const Clip& clip : character.clips) {
            for (const MorphTrack& track : clip.morph_tracks) {
                if (!track.weight.empty()) keys_[{track.mesh, track.morph}][&clip] = &track.weight;
            }
            for (const VisibilityTrack& track : clip.visibility_tracks) {
                if (std::ranges::count(track.visible.values, 0.0) > 0)
                    hidden_by_keys_.insert(track.instance);
            }
        }
    }

    JoinTraits traits_of(Index at) {
        const Instance& instance = character_.instances[at];
        const Mesh& mesh = character_.meshes[instance.mesh];
        JoinTraits traits{.placement = placement_of(instance),
                          .has_tangents = !mesh.tangents.empty(),
                          .uv_sets = mesh.uv_sets.size()};
        if (mesh.skin) traits.method = mesh.skin->method;
        if (!instance.visible || hidden_by_keys_.contains(at)) {
            traits.obstacle = "it is hidden, always or by a clip";
        } else if (squashes(traits.placement) || (!mesh.skin && is_unsteady_[instance.node])) {
            traits.obstacle = "its node is scaled to nothing, or mirrored by a clip";
        }
        add_textures(mesh, traits);
        for (const ColorSet& set : mesh.color_sets) traits.color_sets.push_back(&set);
        const std::vector<MorphId> ids = morph_ids(mesh);
        for (Index morph = 0; morph < ids.size(); ++morph)
            traits.morphs[ids[morph]] = {&mesh.morphs[morph], keys_[{instance.mesh, morph}]};
        return traits;
    }

private:
    /// As it was bound, so that parts agree on each joint's inverse bind.
    [[nodiscard]] Mat4 placement_of(const Instance& instance) const {
        const std::optional<Skin>& skin = character_.meshes[instance.mesh].skin;
        const Mat4& node_world = stored_[instance.node];
        const Mat4& bound = skin ? bound_.placements[instance.mesh] : bound_.world[instance.node];
        const bool is_drawn_mirrored =
            pose_surface(character_, instance, pose_, stored_, Normals::skip).mirrored;
        if (!squashes(bound) && is_mirrored(bound) == is_drawn_mirrored) return bound;
        return skin ? choose_bind_space(*skin, stored_, node_world) : node_world;
    }

    void add_textures(const Mesh& mesh, JoinTraits& traits) const {
        for (const Index material : materials_in(mesh)) {
            if (material == no_index) continue;
            for (const Texture& texture : character_.materials[material].textures) {
                if (texture.role == TextureRole::normal && mesh.tangents.empty())
                    traits.derives_tangents = true;
                if (texture.uv_set >= traits.uv_sets && traits.uv_sets > 0)
                    traits.borrows_uvs = true;
            }
        }
    }

    const Character& character_;
    Pose pose_;
    std::vector<Mat4> stored_;
    BindPose bound_;
    std::vector<bool> is_unsteady_;
    std::set<Index> hidden_by_keys_;
    std::map<std::pair<Index, Index>, std::map<const Clip*, const Keys<double>*>> keys_;
};

/// The instances that have faces: skinned before rigid, and then the largest first.
std::vector<Index> join_order(const Character& character) {
    const auto mesh_on = [&](Index instance) -> const Mesh& {
        return character.meshes[character.instances[instance].mesh];
    };
    std::vector<Index> order;
    for (Index instance = 0; instance < character.instances.size(); ++instance) {
        if (!mesh_on(instance).faces.empty()) order.push_back(instance);
    }
    std::ranges::stable_sort(order, std::greater(), [&](Index instance) {
        return std::pair(mesh_on(instance).skin.has_value(), mesh_on(instance).points.size());
    });
    return order;
}

/// Sets of parts. The lowest number in a set has the traits of all of it.
class JoinSets {
public:
    explicit JoinSets(std::vector<JoinTraits> traits)
        : traits_(std::move(traits)), sets_(traits_.size()) {}

    /// Joins `part` to the first that it can of the sets that draw a material, or else adds it to
    /// them. Returns why it could join none, or nothing.
    std::string_view enter(Index part, std::vector<Index>& drawing) {
        const auto holds_it = [&](Index other) { return find(other) == find(part); };
        if (std::ranges::any_of(drawing, holds_it)) return {};
        std::string_view conflict;
        for (const Index other : drawing) {
            const auto [low, high] = std::minmax({find(other), find(part)});
            conflict = join_conflict(traits_[low], traits_[high]);
            if (!conflict.empty()) continue;
            absorb_traits(traits_[low], traits_[high]);
            sets_.join(low, high);
            return {};
        }
        drawing.push_back(part);
        return conflict;
    }

    Index find(Index part) { return sets_.find(part); }
    [[nodiscard]] const JoinTraits& traits(Index part) const { return traits_[part]; }

private:
    std::vector<JoinTraits> traits_;
    DisjointSets sets_;
};

}  // namespace

std::vector<MorphId> morph_ids(const Mesh& mesh) {
    std::map<std::string, std::size_t> repeats;
    std::vector<MorphId> ids;
    for (const Morph& morph : mesh.morphs) {
        const std::string key = morph_key(morph.name);
        ids.emplace_back(key, repeats[key]++);
    }
    return ids;
}

std::vector<std::vector<JoinPart>> find_join_groups(const Character& character,
                                                    const std::set<Index>& vrm_nodes,
                                                    Report& report) {
    const std::vector<Index> order = join_order(character);
    TraitFinder finder(character);
    std::vector<JoinTraits> traits;
    std::map<Index, std::vector<Index>> parts_of_material;
    for (Index part = 0; part < order.size(); ++part) {
        traits.push_back(finder.traits_of(order[part]));
        if (vrm_nodes.contains(character.instances[order[part]].node))
            traits.back().obstacle = "a VRM expression or first-person setting is for it alone";
        const Mesh& mesh = character.meshes[character.instances[order[part]].mesh];
        for (const Index material : materials_in(mesh)) parts_of_material[material].push_back(part);
    }

    JoinSets sets(std::move(traits));
    std::map<std::string_view, std::set<std::string>> apart;
    for (const auto& [material, parts] : parts_of_material) {
        std::vector<Index> drawing;
        for (const Index part : parts) {
            std::string_view reason = sets.traits(part).obstacle;
            if (reason.empty()) reason = sets.enter(part, drawing);
            if (!reason.empty() && parts.size() > 1)
                apart[reason].insert(character.nodes[character.instances[order[part]].node].name);
        }
    }
    for (const auto& [reason, names] : apart) {
        report.note("meshes-apart",
                    fmt::format("kept {} apart from another mesh of its material: {}",
                                list_names(std::vector(names.begin(), names.end()), 6), reason));
    }

    std::vector<std::vector<JoinPart>> groups(order.size());
    for (Index part = 0; part < order.size(); ++part)
        groups[sets.find(part)].push_back({order[part], sets.traits(part).placement});
    std::erase_if(groups, [](const std::vector<JoinPart>& group) { return group.size() < 2; });
    return groups;
}

}  // namespace sinew

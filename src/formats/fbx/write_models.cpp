#include <algorithm>
#include <numeric>

#include "edit/space.hpp"
#include "formats/fbx/levels.hpp"
#include "formats/fbx/user_properties.hpp"
#include "formats/fbx/write_scene.hpp"
#include "model/euler.hpp"
#include "model/math.hpp"
#include "sinew/pose/pose.hpp"
#include "skeleton/bind_pose.hpp"
#include "skeleton/hierarchy.hpp"
#include "weights/tools/export_weights.hpp"

namespace sinew::fbx::writing {
namespace {

/// One joint's share of a skin.
struct Cluster {
    Joint joint;
    std::vector<std::int32_t> points;
    std::vector<double> weights;
};

/// Points with no weight get a cluster on `node`, which they follow.
std::vector<Cluster> clusters_of(const Mesh& mesh, Index node) {
    if (!mesh.skin) return {};
    std::vector<Cluster> clusters;
    for (const Joint& joint : mesh.skin->joints) clusters.push_back({joint});
    clusters.push_back({{node}});
    const Rows<Influence> weights = bind_unweighted_points(mesh);
    for (std::size_t point = 0; point < weights.size(); ++point) {
        for (const auto& [joint, weight] : weights[point]) {
            clusters[joint].points.push_back(static_cast<std::int32_t>(point));
            clusters[joint].weights.push_back(weight);
        }
    }
    if (clusters.back().points.empty()) clusters.pop_back();
    return clusters;
}

/// For each instance, whether the stored pose or a clip may hide it.
std::vector<bool> ever_hidden(const Character& character) {
    std::vector<bool> flags;
    for (const Instance& instance : character.instances) flags.push_back(!instance.visible);
    for (const Clip& clip : character.clips) {
        for (const VisibilityTrack& track : clip.visibility_tracks) flags[track.instance] = true;
    }
    return flags;
}

// Programs disagree on whether a skinned mesh also follows its model. So each stands on a still
// root, with its points where they were in the world when it was bound.
class ModelWriter {
public:
    ModelWriter(Scene& scene, const Character& character, std::span<const Id> materials,
                Names names, double metres_per_unit)
        : scene_(scene),
          character_(character),
          materials_(materials),
          names_(std::move(names)),
          bound_(find_bind_pose(character)),
          stored_(world_matrices(character, stored_pose(character))),
          is_joint_(character.nodes.size()),
          own_instance_(character.nodes.size(), no_index),
          geometries_(character.meshes.size()),
          levels_(levels_by_mesh(character)),
          metres_per_unit_(metres_per_unit) {
        targets_.channels.resize(character.meshes.size());
    }

    Targets write() {
        plan();
        for (Index node = 0; node < character_.nodes.size(); ++node) write_node(node);
        for (Index at = 0; at < character_.instances.size(); ++at)
            targets_.holders.push_back(write_instance(at));
        write_bind_pose(skinned_);
        for (Index node = 0; node < character_.nodes.size(); ++node) {
            if (holds_a_skin(node)) targets_.models[node] = 0;
        }
        return std::move(targets_);
    }

private:
    [[nodiscard]] const Mesh& mesh_of(Index instance) const {
        return character_.meshes[character_.instances[instance].mesh];
    }
    [[nodiscard]] const char* kind_of(Index instance) const {
        return levels_[character_.instances[instance].mesh].empty() ? "Mesh" : "LodGroup";
    }
    [[nodiscard]] bool holds_a_skin(Index node) const {
        return own_instance_[node] != no_index && mesh_of(own_instance_[node]).skin;
    }

    /// A model is either a bone or one mesh. Other instances get models of their own.
    void plan() {
        std::vector<std::size_t> dependants(character_.nodes.size());
        for (Index node = 0; node < character_.nodes.size(); ++node) {
            is_joint_[node] = character_.nodes[node].kind == NodeKind::bone;
            if (character_.nodes[node].parent != no_index)
                ++dependants[character_.nodes[node].parent];
        }
        for (const Instance& instance : character_.instances) {
            ++dependants[instance.node];
            for (const Cluster& cluster :
                 clusters_of(character_.meshes[instance.mesh], instance.node))
                is_joint_[cluster.joint.node] = true;
        }
        // Importers take a node between two bones for the end of one skeleton and the start of
        // another, and Blender's then fails.
        std::vector<bool> leads_to_joint = is_joint_;
        mark_ancestors(character_.nodes, leads_to_joint);
        for (Index node = 0; node < character_.nodes.size(); ++node) {
            const Index parent = character_.nodes[node].parent;
            if (parent != no_index && is_joint_[parent] && leads_to_joint[node])
                is_joint_[node] = true;
        }
        // A hidden model hides those below it too.
        const std::vector<bool> is_hidden = ever_hidden(character_);
        for (Index at = 0; at < character_.instances.size(); ++at) {
            const Instance& instance = character_.instances[at];
            // A group takes each of its children for a level.
            const bool must_be_alone =
                mesh_of(at).skin || is_hidden[at] || !levels_[instance.mesh].empty();
            if (!is_joint_[instance.node] && own_instance_[instance.node] == no_index &&
                (!must_be_alone || dependants[instance.node] == 1)) {
                own_instance_[instance.node] = at;
            }
        }
    }

    Id add_model(const std::string& name, const char* kind, const Transform& local, Id parent,
                 bool is_visible, std::span<const Property> custom = {}) {
        const auto [id, model] = scene_.add("Model", name, "Model", kind);
        model.add("Version", 232);
        Entry& properties = model.add("Properties70");
        // The plain product of matrices.
        properties.property("InheritType", "enum", "", 1);
        properties.property("DefaultAttributeIndex", "int", "", 0);
        properties.property("Lcl Translation", "Lcl Translation", "A", local.translation);
        properties.property("Lcl Rotation", "Lcl Rotation", "A",
                            glm::degrees(to_euler(local.rotation)));
        properties.property("Lcl Scaling", "Lcl Scaling", "A", local.scale);
        properties.property("Visibility", "Visibility", "A", is_visible ? 1.0 : 0.0);
        write_user_properties(properties, custom, Owner::model);
        model.add("Shading", true);
        model.add("Culling", "CullingOff");
        scene_.connect(id, parent);
        return id;
    }

    void write_node(Index index) {
        const Node& node = character_.nodes[index];
        const Index instance = own_instance_[index];
        const bool is_root = node.parent == no_index || holds_a_skin(index);
        const char* kind = instance != no_index ? kind_of(instance)
                           : is_joint_[index]   ? "LimbNode"
                                                : "Null";
        const Id id = add_model(node.name, kind, holds_a_skin(index) ? Transform() : node.local,
                                is_root ? 0 : targets_.models[node.parent],
                                instance == no_index || character_.instances[instance].visible,
                                node.properties);
        targets_.models.push_back(id);
        if (instance != no_index) return;
        const auto [attribute, entry] =
            scene_.add("NodeAttribute", node.name, "NodeAttribute", kind);
        entry.add("TypeFlags", is_joint_[index] ? "Skeleton" : "Null");
        scene_.connect(attribute, id);
    }

    /// Returns its model.
    Id write_instance(Index at) {
        const Instance& instance = character_.instances[at];
        const Mesh& mesh = mesh_of(at);
        Id model = targets_.models[instance.node];
        std::string name = character_.nodes[instance.node].name;
        if (own_instance_[instance.node] != at) {
            name = names_.claim_like(mesh.name.empty() ? "mesh" : mesh.name);
            model = add_model(name, kind_of(at), {}, mesh.skin ? 0 : model, instance.visible);
        }
        if (mesh.skin) skinned_.push_back(model);
        if (levels_[instance.mesh].empty()) {
            write_mesh(instance, instance.mesh, model);
        } else {
            write_levels(instance, name, model);
        }
        return model;
    }

    void write_levels(const Instance& instance, const std::string& name, Id group) {
        const std::vector<LevelOfDetail>& levels = levels_[instance.mesh];
        write_lod_group(scene_, group, name, levels, metres_per_unit_);
        for (std::size_t level = 0; level <= levels.size(); ++level) {
            std::vector<Property> error;
            if (level > 0) error = {{std::string(lod_error_property), levels[level - 1].error}};
            const Id model = add_model(names_.claim_like(level_name(name, level)), "Mesh", {},
                                       group, true, error);
            const Index mesh = level > 0 ? levels[level - 1].mesh : instance.mesh;
            if (character_.meshes[mesh].skin) skinned_.push_back(model);
            write_mesh({instance.node, mesh}, instance.mesh, model);
        }
    }

    /// Its morphs play the tracks of `full_mesh`.
    void write_mesh(const Instance& instance, Index full_mesh, Id model) {
        const Mesh& mesh = character_.meshes[instance.mesh];
        Id& geometry = geometries_[instance.mesh];
        if (mesh.skin) {
            geometry = write_skinned(instance, full_mesh);
        } else if (geometry == 0) {
            geometry = write_geometry(scene_, mesh, targets_.channels[full_mesh]);
        }
        scene_.connect(geometry, model);
        for (const Index material : material_slots(mesh))
            scene_.connect(material == no_index ? materials_.back() : materials_[material], model);
    }

    Id write_skinned(const Instance& instance, Index full_mesh) {
        const Mesh& source = character_.meshes[instance.mesh];
        Mesh mesh = source;
        const Skin& skin = *source.skin;
        const Mat4 placement = rest_matrix(skin, instance, bound_, stored_);
        transform_mesh(mesh, placement);
        const Id geometry = write_geometry(scene_, mesh, targets_.channels[full_mesh]);

        const auto [deformer, entry] = scene_.add("Deformer", skin.name, "Deformer", "Skin");
        scene_.connect(deformer, geometry);
        entry.add("Version", 101);
        entry.add("Link_DeformAcuracy", 50.0);
        entry.add("SkinningType",
                  std::array{"Linear", "DualQuaternion", "Blend"}[static_cast<int>(skin.method)]);
        if (skin.method == SkinningMethod::blended) {
            std::vector<std::int32_t> points(mesh.points.size());
            std::iota(points.begin(), points.end(), 0);
            entry.add("Indexes", points);
            entry.add("BlendWeights", skin.dual_quaternion_share);
        }
        for (const Cluster& cluster : clusters_of(source, instance.node))
            scene_.connect(write_cluster(cluster, placement), deformer);
        return geometry;
    }

    Id write_cluster(const Cluster& cluster, const Mat4& placement) {
        const Index node = cluster.joint.node;
        const Mat4 inverse_bind = cluster.joint.inverse_bind * glm::inverse(placement);
        if (!is_singular(inverse_bind)) links_.try_emplace(node, glm::inverse(inverse_bind));
        const auto [id, entry] =
            scene_.add("Deformer", character_.nodes[node].name, "SubDeformer", "Cluster");
        entry.add("Version", 100);
        entry.add("UserData", "", "");
        if (!cluster.points.empty()) {
            entry.add("Indexes", cluster.points);
            entry.add("Weights", cluster.weights);
        }
        entry.add("Transform", inverse_bind);
        entry.add("TransformLink",
                  is_singular(inverse_bind) ? Mat4(1.0) : glm::inverse(inverse_bind));
        scene_.connect(targets_.models[node], id);
        return id;
    }

    /// Autodesk's programs want the ancestors of every joint in it too.
    void write_bind_pose(std::span<const Id> holders) {
        if (holders.empty()) return;
        for (auto node = static_cast<Index>(character_.nodes.size()); node-- > 0;) {
            const Index parent = character_.nodes[node].parent;
            if (parent != no_index && links_.contains(node))
                links_.try_emplace(parent, bound_.world[parent]);
        }
        Entry& pose = scene_.add("Pose", "BindPose", "Pose", "BindPose").entry;
        pose.add("Type", "BindPose");
        pose.add("Version", 100);
        pose.add("NbPoseNodes", static_cast<std::int32_t>(holders.size() + links_.size()));
        const auto add = [&](Id model, const Mat4& world) {
            Entry& entry = pose.add("PoseNode");
            entry.add("Node", model);
            entry.add("Matrix", world);
        };
        for (const Id holder : holders) add(holder, Mat4(1.0));
        for (const auto& [node, world] : links_) add(targets_.models[node], world);
    }

    Scene& scene_;
    const Character& character_;
    std::span<const Id> materials_;
    Names names_;
    BindPose bound_;
    std::vector<Mat4> stored_;
    std::vector<bool> is_joint_;
    std::vector<Index> own_instance_;  ///< For each node, the one that its model shows.
    std::vector<Id> geometries_;       ///< For each mesh.
    std::vector<std::vector<LevelOfDetail>> levels_;  ///< Likewise.
    double metres_per_unit_;
    std::vector<Id> skinned_;      ///< The models that stand still at the origin.
    std::map<Index, Mat4> links_;  ///< Where each node stood when it was bound.
    Targets targets_;
};

}  // namespace

Targets write_models(Scene& scene, const Character& character, std::span<const Id> materials,
                     Names names, double metres_per_unit) {
    return ModelWriter(scene, character, materials, std::move(names), metres_per_unit).write();
}

}  // namespace sinew::fbx::writing

#include <set>

#include <fmt/format.h>

#include "animation/clip_time.hpp"
#include "animation/matrix_nodes.hpp"
#include "base/messages.hpp"
#include "formats/usd/scene.hpp"
#include "formats/usd/usd.hpp"
#include "io/json_events.hpp"
#include "model/math.hpp"
#include "pose/clip_queries.hpp"

namespace sinew::usd {
namespace {

bool is_below_type(const Prim& prim, std::string_view type) {
    const Prim* above = prim.parent;
    while (above != nullptr && above->type != type) above = above->parent;
    return above != nullptr;
}

/// A proxy stands in for geometry that is there too, a guide is never rendered, and what is below
/// a PointInstancer is drawn only where that puts it.
bool is_drawn(const Prim& prim) {
    const std::string_view purpose = token_of(prim.inherited("purpose"));
    return purpose != "proxy" && purpose != "guide" && !is_below_type(prim, "PointInstancer");
}

bool shows(const Json& visibility) {
    return visibility["texts"].size() == 0 || visibility["texts"].item(0).text() != "invisible";
}

/// A layer cannot delete a prim of a weaker one, so it often hides what is not wanted. A mesh that
/// Sinew wrote hidden is wanted.
bool is_always_invisible(const Prim& prim) {
    if (prim.own["mesh"]) return false;
    for (const Prim* above = &prim; above != nullptr; above = above->parent) {
        const Json attribute = (*above)["visibility"];
        std::vector<Json> values = attribute["samples"].items();
        if (values.empty() && attribute["default"]) values.push_back(attribute["default"]);
        if (!values.empty() && std::ranges::none_of(values, shows)) return true;
    }
    return false;
}

/// A matrix does not tell a half turn from two negative scales, and has no rotation at a scale of
/// zero. This takes whichever is nearest to the key before, so that a scale can pass through zero.
void make_continuous(NodeTrack& track, std::span<const double> times) {
    double largest = 1e-30;
    for (const Vec3& scale : track.scale.values) largest = std::max(largest, glm::length(scale));
    NodeTrack smooth{track.node, track.translation};
    for (const double time : times) {
        const Transform key{{}, sample(track.rotation, time), sample(track.scale, time)};
        const Transform last =
            smooth.scale.empty()
                ? key
                : Transform{{}, smooth.rotation.values.back(), smooth.scale.values.back()};
        std::array choices{key, key, key, key};
        for (int axis = 0; axis < 3; ++axis) {
            choices[axis + 1].rotation *= Quat(0, Mat3(1.0)[axis]);
            choices[axis + 1].scale *= 2.0 * Mat3(1.0)[axis] - 1.0;
        }
        const Transform best = std::ranges::min(choices, {}, [&](const Transform& choice) {
            return key_distance(choice.rotation, last.rotation) +
                   2 * key_distance(choice.scale, last.scale) / largest;
        });
        append_key(smooth.rotation, time, key.scale == Vec3(0) ? last.rotation : best.rotation);
        append_key(smooth.scale, time, best.scale);
    }
    finish_keys(smooth);
    track = std::move(smooth);
}

/// Gives nodes to prims, as they are needed.
class NodeMaker {
public:
    explicit NodeMaker(Scene& scene) : scene_(scene) {}

    /// The node in whose space a prim's content is, which is its parent's if it has no transform.
    Index frame_of(const Prim* prim) {
        while (prim != nullptr && !prim->json["transform"] &&
               (prim->type != "Xform" || prim->own["scene"]))
            prim = prim->parent;
        return prim == nullptr ? no_index : node_of(*prim);
    }

    Index node_of(const Prim& prim) {
        if (const auto known = nodes_.find(&prim); known != nodes_.end()) return known->second;
        const Json transform = prim.json["transform"];
        const auto matrix_in = [&](const Json& value) {
            const std::vector<Mat4> matrices = scene_.stage.matrices(value);
            return matrices.empty() ? Mat4(1.0) : matrices[0];
        };
        std::vector<MatrixKeys> motions;
        for (const auto& [seconds, value] : scene_.stage.samples(transform)) {
            if (motions.empty()) motions.push_back({0});
            motions[0].times.push_back(seconds);
            motions[0].matrices.push_back(matrix_in(value));
        }
        const Node node{prim.name(),
                        transform["resets"].flag() ? no_index : frame_of(prim.parent),
                        {},
                        NodeKind::plain,
                        scene_.stage.file.properties(prim.own)};
        const std::size_t track = scene_.clip().node_tracks.size();
        const Index index =
            add_matrix_node(scene_.character, node, matrix_in(transform["default"]), motions);
        if (!motions.empty()) make_continuous(scene_.clip().node_tracks[track], motions[0].times);
        return nodes_[&prim] = index;
    }

private:
    Scene& scene_;
    std::map<const Prim*, Index> nodes_;
};

/// A prim is hidden while it or any above it is.
void read_visibility(Scene& scene, const Prim& prim, Instance& instance) {
    std::map<double, int> changes;  // In the count of prims that hide it.
    int hiding = 0;
    for (const Prim* above = &prim; above != nullptr; above = above->parent) {
        const Json attribute = (*above)["visibility"];
        bool is_shown = shows(still_value(attribute));
        if (!(attribute["default"] ? shows(attribute["default"]) : is_shown))
            instance.visible = false;
        hiding += is_shown ? 0 : 1;
        for (const auto& [seconds, value] : scene.stage.samples(attribute)) {
            changes[seconds] += static_cast<int>(is_shown) - static_cast<int>(shows(value));
            is_shown = shows(value);
        }
    }
    scene.input.budget().spend(changes.size(), 16, "its visibility keys");
    VisibilityTrack track{static_cast<Index>(scene.character.instances.size()),
                          {Interpolation::step}};
    for (const auto& [seconds, change] : changes) {
        hiding += change;
        track.visible.times.push_back(seconds);
        track.visible.values.push_back(hiding == 0 ? 1 : 0);
    }
    if (!changes.empty()) scene.clip().visibility_tracks.push_back(std::move(track));
}

const Skeleton* skeleton_of(Scene& scene, const Prim& prim) {
    const Json targets = prim.inherited_targets("skel:skeleton");
    const Prim* skeleton = scene.stage.target(targets, "Skeleton");
    if (skeleton != nullptr && is_below_type(prim, "SkelRoot")) return &scene.skeletons[skeleton];
    if (skeleton == nullptr && targets.size() > 0) {
        scene.lose("skipped-deformer", prim, "is bound to a skeleton that is not there");
    } else if (prim.inherited("primvars:skel:jointIndices")) {
        scene.input.report().warn("unused-weights",
                                  "left out weights of meshes that have no skeleton or no SkelRoot "
                                  "above them, which USD does not skin");
    }
    return nullptr;
}

/// USD hangs a rigid part from a joint by one weight for the whole mesh.
Index attach_rigid_part(Scene& scene, const Prim& prim, Mesh& mesh) {
    const Joint joint = mesh.skin->joints[0];
    mesh.skin.reset();
    if (max_difference(joint.inverse_bind, Mat4(1.0)) < 1e-9) return joint.node;
    return add_matrix_node(scene.character, {prim.name(), joint.node}, joint.inverse_bind, {});
}

Index place_mesh(Scene& scene, NodeMaker& nodes, const Prim& prim, const Skeleton* skeleton,
                 Mesh& mesh) {
    if (mesh.skin && mesh.skin->joints.size() == 1 &&
        is_constant(prim.inherited("primvars:skel:jointIndices")))
        return attach_rigid_part(scene, prim, mesh);
    if (const std::size_t joint = prim.own["joint"].whole(no_index);
        skeleton != nullptr && joint < skeleton->nodes.size())
        return skeleton->nodes[joint];
    // Most programs write an object as an Xform with a Mesh in it.
    const bool is_shape = !prim.json["transform"] && prim.parent != nullptr &&
                          prim.parent->type == "Xform" && !prim.parent->own["scene"];
    return nodes.node_of(is_shape ? *prim.parent : prim);
}

void add_mesh(Scene& scene, NodeMaker& nodes, const Prim& prim) {
    if (is_always_invisible(prim)) {
        scene.input.report().warn("invisible-meshes", "left out meshes that are never visible");
        return;
    }
    Mesh mesh = read_mesh(scene, prim);
    if (mesh.points.empty()) return;
    const Skeleton* skeleton = skeleton_of(scene, prim);
    read_blend_shapes(scene, prim, skeleton, mesh);
    if (skeleton != nullptr) read_skin(scene, prim, *skeleton, mesh);
    Instance instance{place_mesh(scene, nodes, prim, skeleton, mesh),
                      static_cast<Index>(scene.character.meshes.size())};
    read_visibility(scene, prim, instance);
    scene.character.instances.push_back(instance);
    scene.character.meshes.push_back(std::move(mesh));
}

void report_unread(Scene& scene) {
    Report& report = scene.input.report();
    std::set<const Prim*> played;
    for (const auto& [prim, skeleton] : scene.skeletons)
        played.insert(
            scene.stage.target(prim->inherited_targets("skel:animationSource"), "SkelAnimation"));
    for (const Prim& prim : scene.stage.prims()) {
        const bool is_geometry = prim.json["is_geometry"].flag() || prim.type == "PointInstancer";
        if (is_geometry && !is_drawn(prim)) {
            report.note("skipped-prims", "left out proxies, guides and prototypes");
        } else if (is_geometry && prim.type != "Mesh") {
            report.lose("skipped-geometry",
                        fmt::format("left out {} prims: only meshes are read", prim.type));
        } else if (prim.type == "SkelAnimation" && !played.contains(&prim)) {
            report.warn("skipped-animation", "left out animations that no skeleton plays");
        } else if (prim.type == "Camera" || prim.type.ends_with("Light")) {
            report.note("skipped-prims", "left out cameras and lights");
        }
        const auto is_custom = [](const std::string& name) {
            return name.starts_with("userProperties:");
        };
        report.note("skipped-properties", "left out user properties",
                    std::ranges::count_if(prim.json["attributes"].keys(), is_custom));
    }
}

/// The clip runs from time code 0, as the stage's timeline counts, to its end or its last sample.
void fit_timeline(Scene& scene) {
    const Json& root = scene.stage.file.root();
    const double codes_per_second = scene.stage.time_codes_per_second;
    Clip& clip = scene.clip();
    clip.rate = root["framesPerSecond"].number(codes_per_second);
    if (!(clip.rate > 0)) clip.rate = codes_per_second;
    const double start = root["startTimeCode"].number(0) / codes_per_second;
    double earliest = 0;
    clip.duration = std::max(0.0, root["endTimeCode"].number(0) / codes_per_second);
    for_each_keys(clip, [&](const auto& keys) {
        earliest = std::min(earliest, keys.times.front());
        clip.duration = std::max(clip.duration, keys.times.back());
    });
    if (earliest == 0) return;
    validate(scene.character);
    const bool is_whole = scene.input.options().whole_take;
    clip = cut_clip(clip, is_whole ? earliest : 0, clip.duration);
    if (is_whole) return;
    (scene.input.report().*(start < 0 ? &Report::lose : &Report::note))(
        "keys-before-zero", "left out the motion before time code 0: --whole-take keeps it", 1);
}

void name_clip(Scene& scene) {
    Clip& clip = scene.clip();
    clip.name = path_text(scene.input.path().stem());
    for (const Prim& prim : scene.stage.prims()) {
        if (prim.parent != nullptr || !prim.own["scene"]) continue;
        scene.character.properties = scene.stage.file.properties(prim.own["scene"]);
        const Json own = prim.own["clip"];
        clip.name = own["name"].text(clip.name);
        clip.loops = own["loop"].flag();
        clip.source_start += own["start"].number(0);
        clip.events = read_events(own["events"]);
        clip.properties = scene.stage.file.properties(own);
        if (own) return;
    }
    const bool has_samples = std::ranges::any_of(scene.stage.prims(), [](const Prim& prim) {
        const Json attributes = prim.json["attributes"];
        return prim.json["transform"]["times"] ||
               std::ranges::any_of(attributes.keys(), [&](const std::string& name) {
                   return static_cast<bool>(attributes[name]["times"]);
               });
    });
    if (!has_samples && clip.duration == 0) scene.character.clips.clear();
}

}  // namespace

void Scene::lose(std::string id, const Prim& prim, std::string_view what) {
    input.report().lose(std::move(id), fmt::format("{} {}", in_quotes(prim.path), what));
}

Character read_stage(const NeutralFile& file) {
    const Stage stage(file);
    Scene scene{stage, file.input()};
    scene.character.clips.resize(1);
    scene.character.copyright = file.root()["copyright"].text("");

    NodeMaker nodes(scene);
    for (const Prim& prim : stage.prims()) {
        if (prim.type == "Xform") nodes.frame_of(&prim);
        if (prim.type == "Skeleton")
            scene.skeletons[&prim] = read_skeleton(scene, prim, nodes.frame_of(&prim));
    }
    for (const Prim& prim : stage.prims()) {
        if (prim.type == "Mesh" && is_drawn(prim)) add_mesh(scene, nodes, prim);
    }
    report_unread(scene);
    fit_timeline(scene);
    name_clip(scene);

    const SpaceChange change{file.root()["upAxis"].text() == "Z" ? z_up_to_y_up : Mat3(1.0),
                             file.root()["metersPerUnit"].number()};
    if (!(change.scale > 0)) throw damaged("metersPerUnit is not above zero");
    scene.input.state_space(change);
    for (Clip& clip : scene.character.clips) fit_events(clip);
    validate(scene.character);
    change_space(scene.character, change, change);
    return std::move(scene.character);
}

Character read_flat_stage(ByteView bytes, Input& input) {
    return read_stage(NeutralFile(bytes, stage_magic, input));
}

}  // namespace sinew::usd

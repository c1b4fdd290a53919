#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "edit/bind_records.hpp"
#include "edit/choose_meshes.hpp"
#include "edit/draws.hpp"
#include "edit/join_groups.hpp"
#include "edit/node_adder.hpp"
#include "edit/palette_partition.hpp"
#include "edit/space.hpp"
#include "model/weight_rows.hpp"
#include "sinew/pose/pose.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew {
namespace {

struct MeshPiece {
    Mesh mesh;
    std::vector<Index> morphs;  ///< For each morph of the whole, the piece's or `no_index`.
};

/// Copies some faces of a skinned mesh at a time, with only what they use.
class PieceCutter {
public:
    PieceCutter(const Mesh& mesh, const Skin& skin)
        : mesh_(mesh),
          skin_(skin),
          ids_(morph_ids(mesh)),
          new_point_(mesh.points.size(), no_index) {}

    MeshPiece cut(std::span<const Index> faces) {
        const std::vector<Index> points = number_points(faces);
        MeshPiece piece{{.name = mesh_.name, .properties = mesh_.properties}};
        for (const Index point : points) piece.mesh.points.push_back(mesh_.points[point]);
        copy_faces(faces, piece.mesh);
        piece.mesh.skin = skin_of(points);
        copy_morphs(piece);
        for (const Index point : points) new_point_[point] = no_index;
        is_first_ = false;
        return piece;
    }

private:
    /// Returns the points of the faces, in their old order.
    std::vector<Index> number_points(std::span<const Index> faces) {
        std::vector<Index> points;
        for (const Index face : faces) {
            for (const Index point : mesh_.faces[face]) {
                if (std::exchange(new_point_[point], 0) == no_index) points.push_back(point);
            }
        }
        std::ranges::sort(points);
        for (Index at = 0; at < points.size(); ++at) new_point_[points[at]] = at;
        return points;
    }

    void copy_faces(std::span<const Index> faces, Mesh& piece) const {
        for (const Index face : faces) {
            piece.faces.push_back(mesh_.faces[face]);
            if (!mesh_.face_materials.empty())
                piece.face_materials.push_back(mesh_.face_materials[face]);
        }
        for (Index& point : piece.faces.items()) point = new_point_[point];
        const auto of_corners = [&]<class Value>(const std::vector<Value>& all) {
            std::vector<Value> own;
            for (const Index face : all.empty() ? std::span<const Index>() : faces) {
                const auto start = all.begin() + mesh_.faces.start(face);
                own.insert(own.end(), start, start + std::ssize(mesh_.faces[face]));
            }
            return own;
        };
        piece.normals = of_corners(mesh_.normals);
        piece.tangents = of_corners(mesh_.tangents);
        for (const UvSet& set : mesh_.uv_sets)
            piece.uv_sets.push_back({set.name, of_corners(set.uvs)});
        for (const ColorSet& set : mesh_.color_sets)
            piece.color_sets.push_back({set.name, of_corners(set.colors), set.is_data});
    }

    [[nodiscard]] Skin skin_of(std::span<const Index> points) const {
        Skin own{skin_.name, skin_.method};
        std::vector<Index> new_joint(skin_.joints.size(), no_index);
        std::vector<Influence> row;
        for (const Index point : points) {
            row.assign(skin_.weights[point].begin(), skin_.weights[point].end());
            std::erase_if(row, [](const Influence& one) { return one.weight == 0; });
            if (total_weight(row) <= negligible_weight) row.clear();
            for (const Influence& one : row) new_joint[one.joint] = 0;
            own.weights.push_back(row);
            if (skin_.method == SkinningMethod::blended)
                own.dual_quaternion_share.push_back(skin_.dual_quaternion_share[point]);
        }
        for (std::size_t joint = 0; joint < new_joint.size(); ++joint) {
            if (new_joint[joint] == no_index) continue;
            new_joint[joint] = static_cast<Index>(own.joints.size());
            own.joints.push_back(skin_.joints[joint]);
        }
        for (Influence& one : own.weights.items()) one.joint = new_joint[one.joint];
        return own;
    }

    [[nodiscard]] MorphShape shape_of(const MorphShape& shape) const {
        MorphShape own{shape.full_weight};
        for (std::size_t at = 0; at < shape.points.size(); ++at) {
            if (new_point_[shape.points[at]] == no_index) continue;
            own.points.push_back(new_point_[shape.points[at]]);
            own.offsets.push_back(shape.offsets[at]);
            if (!shape.normal_offsets.empty())
                own.normal_offsets.push_back(shape.normal_offsets[at]);
        }
        return own;
    }

    /// Morphs of one name are told apart by their order, so they stay together. One that moves
    /// nothing at all stays on the first piece.
    void copy_morphs(MeshPiece& piece) const {
        const auto moves_points = [](const Morph& morph) {
            return std::ranges::any_of(morph.shapes,
                                       [](const MorphShape& one) { return !one.points.empty(); });
        };
        std::vector<Morph> all;
        std::set<std::string> wanted;
        for (const Morph& morph : mesh_.morphs) {
            Morph own{morph.name, morph.weight};
            for (const MorphShape& shape : morph.shapes) own.shapes.push_back(shape_of(shape));
            if (moves_points(own) || (is_first_ && !moves_points(morph)))
                wanted.insert(ids_[all.size()].first);
            all.push_back(std::move(own));
        }
        piece.morphs.assign(all.size(), no_index);
        for (std::size_t at = 0; at < all.size(); ++at) {
            if (!wanted.contains(ids_[at].first)) continue;
            piece.morphs[at] = static_cast<Index>(piece.mesh.morphs.size());
            piece.mesh.morphs.push_back(std::move(all[at]));
        }
    }

    const Mesh& mesh_;
    const Skin& skin_;
    std::vector<MorphId> ids_;
    std::vector<Index> new_point_;
    bool is_first_ = true;
};

/// Throws at the face that needs the most joints, if it needs too many.
void require_faces_fit(const Character& character, const std::map<Index, FaceClusters>& clustered,
                       std::size_t most_joints) {
    std::size_t needed = 0;
    std::string place;
    for (const auto& [mesh, clusters] : clustered) {
        for (std::size_t face = 0; face < clusters.of_face.size(); ++face) {
            const std::size_t joints = clusters.joints[clusters.of_face[face]].size();
            if (joints <= needed) continue;
            needed = joints;
            place = fmt::format("face {} of mesh {}", face, in_quotes(character.meshes[mesh].name));
        }
    }
    if (needed <= most_joints) return;
    throw Error(ErrorCode::mismatch,
                fmt::format("{} alone needs {} joints, and a palette may have {}", place, needed,
                            most_joints),
                fmt::format("Give its points fewer joints with --max-influences, or give "
                            "--max-joints {} or more.",
                            needed));
}

/// Appends the piece's mesh, with the keys that `source` has for its morphs, and returns its index.
Index add_piece_mesh(Character& character, Index source, MeshPiece piece) {
    const auto mesh = static_cast<Index>(character.meshes.size());
    character.meshes.push_back(std::move(piece.mesh));
    for (Clip& clip : character.clips) {
        std::vector<MorphTrack> tracks;
        for (const MorphTrack& track : clip.morph_tracks) {
            if (track.mesh == source && piece.morphs[track.morph] != no_index)
                tracks.push_back({mesh, piece.morphs[track.morph], track.weight});
        }
        std::ranges::move(tracks, std::back_inserter(clip.morph_tracks));
    }
    return mesh;
}

/// Appends an instance that is shown when `source` is.
void add_piece_instance(Character& character, Index source, Index node, Index mesh) {
    const auto instance = static_cast<Index>(character.instances.size());
    character.instances.push_back({node, mesh, character.instances[source].visible});
    for (Clip& clip : character.clips) {
        std::vector<VisibilityTrack>& tracks = clip.visibility_tracks;
        const auto track = std::ranges::find(tracks, source, &VisibilityTrack::instance);
        if (track != tracks.end()) tracks.push_back({instance, track->visible});
    }
}

/// Most formats hold one mesh on a node. A piece that follows the whole's node hangs from it.
Index add_piece_node(const Character& character, Index whole, const Mesh& piece,
                     const std::string& suffix, NodeAdder& adder) {
    const Node& node = character.nodes[whole];
    if (has_unweighted_points(piece)) return adder.add({node.name + suffix, whole});
    return adder.add({node.name + suffix, node.parent, node.local});
}

/// A mesh is drawn reversed if most of it is mirrored, and most of a piece may differ.
void keep_winding(Character& character, const Instance& whole, Index first_piece) {
    const Pose pose = stored_pose(character);
    const std::vector<Mat4> world = world_matrices(character, pose);
    const auto is_reversed = [&](Index mesh) {
        return pose_surface(character, {whole.node, mesh}, pose, world, Normals::skip).mirrored;
    };
    const bool was_reversed = is_reversed(whole.mesh);
    for (Index piece = first_piece; piece < character.meshes.size(); ++piece) {
        if (is_reversed(piece) != was_reversed) reverse_faces(character.meshes[piece]);
    }
}

/// Appends meshes and instances for the pieces of `source`, which has `instances`.
void add_pieces(Character& character, Index source, std::span<const Index> instances,
                const Rows<Index>& faces, NodeAdder& adder, BindRecords& records) {
    std::vector<MeshPiece> pieces;
    const Skin& skin = character.meshes[source].skin.value();
    PieceCutter cutter(character.meshes[source], skin);
    for (std::size_t at = 0; at < faces.size(); ++at)
        records.fill(skin, pieces.emplace_back(cutter.cut(faces[at])).mesh);

    const auto first_piece = static_cast<Index>(character.meshes.size());
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        const std::string suffix = at == 0 ? "" : fmt::format("_{}", at + 1);
        pieces[at].mesh.name += suffix;
        const Index mesh = add_piece_mesh(character, source, std::move(pieces[at]));
        for (const Index instance : instances) {
            Index node = character.instances[instance].node;
            if (at > 0)
                node = add_piece_node(character, node, character.meshes[mesh], suffix, adder);
            add_piece_instance(character, instance, node, mesh);
        }
    }
    if (!instances.empty()) keep_winding(character, character.instances[instances[0]], first_piece);
}

}  // namespace

void split_by_palette(Character& character, std::size_t most_joints, Report& report) {
    std::map<Index, FaceClusters> clustered;
    for (Index at = 0; at < character.meshes.size(); ++at) {
        const Mesh& mesh = character.meshes[at];
        if (mesh.skin && palette_size(mesh) > most_joints)
            clustered[at] = cluster_faces(mesh, *mesh.skin);
    }
    if (clustered.empty()) return;
    require_faces_fit(character, clustered, most_joints);

    const std::size_t draws = count_draws(character);
    std::vector<bool> is_kept;
    std::map<Index, std::vector<Index>> instances_of;
    for (const Instance& instance : character.instances) {
        instances_of[instance.mesh].push_back(static_cast<Index>(is_kept.size()));
        is_kept.push_back(!clustered.contains(instance.mesh));
    }
    NodeAdder adder(character.nodes);
    BindRecords records(character, most_joints);
    const std::size_t first_piece = character.meshes.size();
    for (const auto& [mesh, clusters] : clustered) {
        add_pieces(character, mesh, instances_of[mesh], partition_by_palette(clusters, most_joints),
                   adder, records);
    }
    records.report_lost(character, report);
    const std::size_t pieces = character.meshes.size() - first_piece;
    is_kept.resize(character.instances.size(), true);
    keep_instances(character, is_kept);
    report.note(
        "meshes-split",
        fmt::format("made {} of {} {}, with {} at most in each: {}, from {}",
                    counted(pieces, "piece"), clustered.size(),
                    clustered.size() == 1 ? "mesh" : "meshes", counted(most_joints, "joint"),
                    counted(count_draws(character), "draw"), draws));
}

}  // namespace sinew

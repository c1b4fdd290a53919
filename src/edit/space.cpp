#include "edit/space.hpp"

#include <algorithm>

#include "animation/clip_time.hpp"
#include "edit/vrm_properties.hpp"
#include "model/math.hpp"

namespace sinew {
namespace {

template <class Value>
void reverse_corners(std::span<Value> values, const Rows<Index>& faces) {
    if (values.empty()) return;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        std::ranges::reverse(values.subspan(faces.start(face) + 1, faces[face].size() - 1));
    }
}

struct PointMove {
    // Scaled to keep lengths where the matrix is a similarity, since offsets add to unit normals.
    explicit PointMove(const Mat4& affine)
        : matrix(affine), linear(affine), for_normals(normal_matrix(linear) * 3.0) {}

    Mat4 matrix;
    Mat3 linear;
    Mat3 for_normals;
};

template <class MoveOf>
void move_points(Mesh& mesh, const MoveOf& move_of) {
    const std::span<const Index> point_of = mesh.faces.items();
    for (Index point = 0; point < mesh.points.size(); ++point)
        mesh.points[point] = transform_point(move_of(point).matrix, mesh.points[point]);
    for (std::size_t corner = 0; corner < mesh.normals.size(); ++corner) {
        const Vec3 normal(mesh.normals[corner]);
        mesh.normals[corner] = unit_or(move_of(point_of[corner]).for_normals * normal, normal);
    }
    for (std::size_t corner = 0; corner < mesh.tangents.size(); ++corner) {
        const Vec3 tangent(mesh.tangents[corner]);
        mesh.tangents[corner] = {
            Vec3f(unit_or(move_of(point_of[corner]).linear * tangent, tangent)),
            mesh.tangents[corner].w};
    }
    for (Morph& morph : mesh.morphs) {
        for (MorphShape& shape : morph.shapes) {
            for (std::size_t at = 0; at < shape.offsets.size(); ++at)
                shape.offsets[at] = move_of(shape.points[at]).linear * shape.offsets[at];
            for (std::size_t at = 0; at < shape.normal_offsets.size(); ++at) {
                Vec3f& offset = shape.normal_offsets[at];
                offset = move_of(shape.points[at]).for_normals * Vec3(offset);
            }
        }
    }
}

/// Turns a local transform L into `outer * L * inverse(inner)`, part by part. Each part's change
/// is linear, so it serves for slopes as well as for values.
class LocalChange {
public:
    LocalChange(const SpaceChange& outer, const SpaceChange& inner)
        : outer_(outer),
          inner_(inner),
          outer_turn_(turn_of(outer.axes)),
          inner_turn_back_(glm::conjugate(turn_of(inner.axes))) {}

    [[nodiscard]] Vec3 translation(const Vec3& value) const {
        return outer_.axes * value * outer_.scale;
    }
    [[nodiscard]] Quat rotation(const Quat& value) const {
        return outer_turn_ * value * inner_turn_back_;
    }
    [[nodiscard]] Vec3 scale(const Vec3& value) const {
        return glm::matrixCompMult(inner_.axes, inner_.axes) * value *
               (outer_.scale / inner_.scale);
    }

private:
    /// A mirror is a rotation times -1, and the two signs cancel.
    static Quat turn_of(const Mat3& axes) { return glm::quat_cast(axes * glm::determinant(axes)); }

    SpaceChange outer_;
    SpaceChange inner_;
    Quat outer_turn_;
    Quat inner_turn_back_;
};

}  // namespace

void reverse_faces(Mesh& mesh) {
    reverse_corners(mesh.faces.items(), mesh.faces);
    visit_corner_values(mesh,
                        [&](auto& values) { reverse_corners(std::span(values), mesh.faces); });
}

void transform_mesh(Mesh& mesh, const Mat4& matrix) {
    const PointMove move(matrix);
    move_points(mesh, [&](Index /*point*/) -> const PointMove& { return move; });
    if (!is_mirrored(matrix)) return;
    for (Vec4f& tangent : mesh.tangents) tangent.w = -tangent.w;
    reverse_faces(mesh);
}

void transform_points(Mesh& mesh, std::span<const Mat4> matrices) {
    const std::vector<PointMove> moves(matrices.begin(), matrices.end());
    move_points(mesh, [&](Index point) -> const PointMove& { return moves[point]; });
}

void change_space(Character& character, const SpaceChange& world, const SpaceChange& local) {
    const Mat4 into_local(local.axes * local.scale);
    const Mat4 out_of_local(glm::transpose(local.axes) / local.scale);
    for (Mesh& mesh : character.meshes) {
        transform_mesh(mesh, into_local);
        if (!mesh.skin) continue;
        for (Joint& joint : mesh.skin->joints) {
            joint.inverse_bind = into_local * joint.inverse_bind * out_of_local;
        }
    }
    for (LevelOfDetail& level : character.levels) level.error *= world.scale;
    if (scene_property(character, vrm_space_name) != nullptr)
        set_vrm_space(character, Mat3(into_local) * vrm_space(character));

    const LocalChange for_roots(world, local);
    const LocalChange for_children(local, local);
    const auto change_for = [&](const Node& node) -> const LocalChange& {
        return node.parent == no_index ? for_roots : for_children;
    };
    for (Node& node : character.nodes) {
        const LocalChange& change = change_for(node);
        node.local = {change.translation(node.local.translation),
                      change.rotation(node.local.rotation), change.scale(node.local.scale)};
    }
    for (Clip& clip : character.clips) {
        for (NodeTrack& track : clip.node_tracks) {
            const LocalChange& change = change_for(character.nodes[track.node]);
            change_keys(track.translation,
                        [&](const Vec3& key) { return change.translation(key); });
            change_keys(track.rotation, [&](const Quat& key) { return change.rotation(key); });
            change_keys(track.scale, [&](const Vec3& key) { return change.scale(key); });
        }
    }
}

}  // namespace sinew

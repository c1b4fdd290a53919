#include "edit/moving_mesh.hpp"

#include <algorithm>
#include <map>

#include "geometry/half_edges.hpp"
#include "geometry/normals.hpp"
#include "geometry/point_cloud.hpp"
#include "model/math.hpp"
#include "pose/skinner.hpp"
#include "pose/surface.hpp"
#include "sinew/geometry/triangles.hpp"
#include "skeleton/test_poses.hpp"

namespace sinew {
namespace {

constexpr std::size_t simplifying_frames = 10;
constexpr std::size_t simplifying_poses = 16;

std::vector<WorldPose> poses_to_simplify_over(const Character& character) {
    const FittingPoses all = make_fitting_poses(character);
    std::vector<WorldPose> poses{world_matrices(character, stored_pose(character))};
    const std::size_t frames = std::min(simplifying_frames, all.frames.size());
    for (std::size_t at = 0; at < frames; ++at)
        poses.push_back(all.frames[(2 * at + 1) * all.frames.size() / (2 * frames)]);
    for (std::size_t at = 0; poses.size() < simplifying_poses; ++at)
        poses.push_back(all.bends[at % all.bends.size()]);
    return poses;
}

/// The poses after the first share out the morphs' shapes.
std::vector<double> morph_weights_in(const Mesh& mesh, std::size_t pose) {
    std::size_t count = 0;
    for (const Morph& morph : mesh.morphs) count += morph.shapes.size();
    const std::size_t period = std::clamp<std::size_t>(count, 3, simplifying_poses - 1);
    std::vector<double> weights;
    std::size_t number = 0;
    for (const Morph& morph : mesh.morphs) {
        weights.push_back(morph.weight);
        for (const MorphShape& shape : morph.shapes) {
            if (pose > 0 && number++ % period == pose % period) weights.back() = shape.full_weight;
        }
    }
    return weights;
}

/// For each point, for each pose.
std::vector<MovingMesh::Motion> point_motions(const Mesh& mesh, Index node,
                                              std::span<const WorldPose> poses) {
    std::vector<MovingMesh::Motion> motions(mesh.points.size() * poses.size());
    for (std::size_t pose = 0; pose < poses.size(); ++pose) {
        const std::vector<Vec3> points = morphed_points(mesh, morph_weights_in(mesh, pose));
        std::optional<Skinner> skinner;
        if (mesh.skin) skinner.emplace(*mesh.skin, poses[pose], poses[pose][node], Normals::skip);
        Vec3 origin(0);
        for (std::size_t point = 0; point < points.size(); ++point) {
            const Mat4 matrix = skinner ? skinner->matrix_of(point) : poses[pose][node];
            const Vec3 position = transform_point(matrix, points[point]);
            if (point == 0) origin = position;
            motions[point * poses.size() + pose] = {position - origin, Mat3(matrix)};
        }
    }
    return motions;
}

/// Closed lips coincide too, until a morph or the jaw parts them.
void find_moving_sites(MovingMesh& moving, std::span<const MovingMesh::Motion> motions) {
    const Mesh& mesh = *moving.source;
    const auto motions_of = [&](Index point) {
        return motions.subspan(point * moving.pose_count, moving.pose_count);
    };
    const auto is_together = [](const MovingMesh::Motion& a, const MovingMesh::Motion& b) {
        return glm::distance(a.position, b.position) <= 1e-5F * glm::length(a.position);
    };
    constexpr std::size_t most_tried = 16;
    moving.site_of.resize(mesh.points.size());
    const PointCloud cloud(mesh.points);
    for (const std::vector<Index>& points : cloud.sites()) {
        const std::size_t first = moving.sites.size();
        for (const Index point : points) {
            const std::size_t count = moving.sites.size();
            std::size_t site = count - std::min(count - first, most_tried);
            while (site < count && !std::ranges::equal(motions_of(moving.sites[site].point),
                                                       motions_of(point), is_together))
                ++site;
            moving.site_of[point] = static_cast<Index>(site);
            if (site < count) continue;
            moving.sites.push_back({point, mesh.points[point]});
            std::ranges::copy(motions_of(point), std::back_inserter(moving.motions));
        }
    }
}

bool is_shaded_flat(const Mesh& mesh, const Triangle& triangle) {
    if (mesh.normals.empty()) return false;
    const Vec3f normal = mesh.normals[triangle.corners[0]];
    const Vec3 own = unit_or(area_vector(mesh.points, mesh.faces[triangle.face]), Vec3(0));
    return glm::dot(own, Vec3(normal)) > 0.95 &&
           std::ranges::all_of(triangle.corners, [&](Index corner) {
               return glm::distance(mesh.normals[corner], normal) < 1e-3F;
           });
}

void find_moving_faces(MovingMesh& moving) {
    const Mesh& mesh = *moving.source;
    std::vector<Index> corners;
    for (const Triangle& triangle : triangulate(mesh)) {
        std::array<Index, 3> sites{};
        for (std::size_t at = 0; at < 3; ++at)
            sites[at] = moving.site_of[mesh.faces.items()[triangle.corners[at]]];
        if (sites[0] == sites[1] || sites[1] == sites[2] || sites[2] == sites[0]) continue;
        moving.faces.push_back(
            {sites, mesh.material_of(triangle.face), is_shaded_flat(mesh, triangle)});
        corners.insert(corners.end(), triangle.corners.begin(), triangle.corners.end());
    }
    const auto add = [&]<class Value>(const std::vector<Value>& values) {
        if (values.empty()) return;
        MovingMesh::Attribute& attribute = moving.attributes.emplace_back(corners.size(), Vec4f(0));
        for (std::size_t at = 0; at < corners.size(); ++at) {
            for (int part = 0; part < Value::length(); ++part)
                attribute[at][part] = values[corners[at]][part];
        }
    };
    for (const UvSet& set : mesh.uv_sets) add(set.uvs);
    for (const ColorSet& set : mesh.color_sets) add(set.colors);
    add(mesh.normals);
    add(mesh.tangents);
}

bool is_seam_between(const MovingMesh& moving, const HalfEdge& one, HalfEdge other) {
    const auto site_at = [&](Index corner) { return moving.faces[corner / 3].sites[corner % 3]; };
    if (site_at(one.from) != site_at(other.from)) std::swap(other.from, other.to);
    const std::size_t sets = moving.source->uv_sets.size() + moving.source->color_sets.size();
    return moving.faces[one.face].material != moving.faces[other.face].material ||
           std::ranges::any_of(std::span(moving.attributes).first(sets), [&](const auto& values) {
               return !is_same_attribute(values[one.from], values[other.from]) ||
                      !is_same_attribute(values[one.to], values[other.to]);
           });
}

void find_outlines(MovingMesh& moving) {
    Rows<Index> faces;
    for (const MovingMesh::Face& face : moving.faces) faces.push_back(face.sites);
    const Rows<HalfEdge> edges = sorted_edges(faces);
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        const std::span<const HalfEdge> sides = edges[edge];
        if (sides.size() == 2 && !is_seam_between(moving, sides[0], sides[1])) continue;
        for (const HalfEdge& side : sides) {
            moving.outlines.push_back({side.from, sides.size() == 1});
            for (const Index corner : {side.from, side.to}) {
                MovingMesh::Site& site = moving.sites[faces.items()[corner]];
                (sides.size() == 1 ? site.is_on_border : site.is_on_seam) = true;
            }
        }
    }
}

MovingMesh moving_mesh(const Character& character, const Instance& instance,
                       std::span<const WorldPose> poses) {
    const Mesh& mesh = character.meshes[instance.mesh];
    if (!mesh.skin && mesh.morphs.empty()) {
        // It has one shape, and is judged where that is largest.
        const auto size = [&](const WorldPose& pose) {
            return std::abs(glm::determinant(pose[instance.node]));
        };
        poses = {&*std::ranges::max_element(poses, {}, size), 1};
    }
    MovingMesh moving{&mesh, instance.mesh, poses.size()};
    find_moving_sites(moving, point_motions(mesh, instance.node, poses));
    find_moving_faces(moving);
    find_outlines(moving);
    return moving;
}

}  // namespace

bool is_same_attribute(const Vec4f& a, const Vec4f& b) {
    return glm::dot(a - b, a - b) < 1e-8F;
}

std::vector<MovingMesh> moving_meshes(const Character& character) {
    const std::vector<WorldPose> poses = poses_to_simplify_over(character);
    const Pose stored = stored_pose(character);
    std::vector<MovingMesh> meshes;
    std::vector<bool> is_taken(character.meshes.size());
    // Meshes are simplified apart, so a neck would open unless both kept every point of it.
    constexpr double meeting_grid = 5e-5;
    std::map<std::array<double, 3>, std::pair<std::size_t, Index>> borders;
    for (const Instance& instance : character.instances) {
        if (is_taken[instance.mesh] || character.meshes[instance.mesh].faces.empty()) continue;
        is_taken[instance.mesh] = true;
        MovingMesh& moving = meshes.emplace_back(moving_mesh(character, instance, poses));
        const Surface surface = pose_surface(character, instance, stored, poses[0], Normals::skip);
        for (Index site = 0; site < moving.sites.size(); ++site) {
            if (!moving.sites[site].is_on_border) continue;
            const Vec3 cell = glm::round(surface.points[moving.sites[site].point] / meeting_grid);
            const auto [mesh, other] =
                borders.try_emplace({cell.x, cell.y, cell.z}, meshes.size() - 1, site)
                    .first->second;
            if (mesh + 1 < meshes.size())
                moving.sites[site].is_locked = meshes[mesh].sites[other].is_locked = true;
        }
    }
    return meshes;
}

}  // namespace sinew

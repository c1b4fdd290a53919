#include "formats/gltf/quantize.hpp"
#include "geometry/point_cloud.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew::gltf {
namespace {

/// Of the model's size: points this close count as one, and so a point may always move this far.
constexpr double coincident_share = 2e-6;

/// Two points that each move less than half their distance cannot meet.
constexpr double clear_share = 0.45;

struct PlacedPoint {
    Index mesh = 0;
    Index point = 0;
    Vec3 cell{0.0};  ///< In steps of its mesh's grid, which it is rounded to.
    int exponent = 0;
    const Mat4* space = nullptr;  ///< From that grid to the world.

    [[nodiscard]] bool rounds_like(const PlacedPoint& other) const {
        return cell == other.cell && exponent == other.exponent &&
               max_difference(*space, *other.space) < 1e-6;
    }
};

void limit_by_neighbours(std::span<const PlacedPoint> points, std::span<const Vec3> places,
                         double most, std::vector<std::vector<double>>& clearances) {
    const PointCloud cloud(places);
    const double least = coincident_share * box_around(places).diagonal();
    std::vector<Index> close;
    for (const std::vector<Index>& site : cloud.sites()) {
        const Vec3& place = places[site[0]];
        double clearance = most;
        cloud.nearest_sites(place, most / clear_share, close);
        for (const Index other : close) {
            const Index first = cloud.sites()[other][0];
            if (first != site[0])
                clearance = std::min(clearance, clear_share * glm::distance(place, places[first]));
        }
        const auto stays = [&](Index id) { return points[id].rounds_like(points[site[0]]); };
        if (!std::ranges::all_of(site, stays)) clearance = 0;
        for (const Index id : site) {
            double& own = clearances[points[id].mesh][points[id].point];
            own = std::min(own, std::max(clearance, least));
        }
    }
}

}  // namespace

std::vector<std::vector<double>> find_clearances(const Character& source,
                                                 const Arrangement& arrangement,
                                                 std::span<const int> exponents, double most) {
    std::vector<std::vector<double>> clearances;
    clearances.reserve(source.meshes.size());
    for (const Mesh& mesh : source.meshes) clearances.emplace_back(mesh.points.size(), most);

    const Pose pose = stored_pose(source);
    const std::vector<Mat4> world = world_matrices(source, pose);
    const Mat4 identity(1.0);
    std::vector<PlacedPoint> points;
    std::vector<Vec3> bound;
    std::vector<Vec3> stored;
    for (const Instance& instance : source.instances) {
        const std::optional<Binding>& binding = arrangement.bindings[instance.mesh];
        const Mat4& bake = binding ? binding->bake : identity;
        const Mat4& space = binding ? identity : world[instance.node];
        const int exponent = exponents[instance.mesh];
        const Surface surface = pose_surface(source, instance, pose, world, Normals::skip);
        stored.insert(stored.end(), surface.points.begin(), surface.points.end());
        for (Index point = 0; point < surface.points.size(); ++point) {
            const Vec3 written = transform_point(bake, source.meshes[instance.mesh].points[point]);
            points.push_back({instance.mesh, point,
                              glm::round(written * std::ldexp(1.0, -exponent)), exponent, &space});
            bound.push_back(transform_point(space, written));
        }
    }
    if (points.empty()) return clearances;
    limit_by_neighbours(points, bound, most, clearances);
    if (stored != bound) limit_by_neighbours(points, stored, most, clearances);
    return clearances;
}

}  // namespace sinew::gltf

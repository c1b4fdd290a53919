#include "weights/bind/symmetrize.hpp"

#include <algorithm>

#include "geometry/point_cloud.hpp"
#include "model/bounding_box.hpp"
#include "sinew/model/error.hpp"
#include "weights/tools/mirrored_shells.hpp"

namespace sinew {
namespace {

/// Of the mesh's size.
constexpr double mirror_tolerance = 2e-4;

/// For each cluster, the one at its mirror image. There is none unless nearly all of its shell has.
std::vector<Index> opposite_clusters(const JoinedMesh& joined, const SurfaceGraph& graph,
                                     const Plane& plane, double size) {
    const std::vector<Vec3>& points = joined.surface.points;
    const MirroredShells shells = find_shells(joined, plane);
    const PointCloud cloud(points);
    std::vector<Index> opposites(graph.size(), no_index);
    std::vector<double> leads(shells.counterparts.size());
    std::vector<Index> sites;
    for (Index cluster = 0; cluster < graph.size(); ++cluster) {
        const Index point = graph.points[cluster][0];
        const Index shell = shells.of_point[point];
        const Vec3 image = plane.reflect(points[point]);
        sites.clear();
        cloud.nearest_sites(image, mirror_tolerance * size, sites);
        for (const Index site : sites) {
            const std::vector<Index>& there = cloud.sites()[site];
            const auto end = there.begin() + std::min<std::ptrdiff_t>(std::ssize(there), 64);
            const auto found = std::find_if(there.begin(), end, [&](Index other) {
                return shells.of_point[other] == shells.counterparts[shell];
            });
            if (found == end || glm::distance(points[*found], image) > mirror_tolerance * size)
                continue;
            opposites[cluster] = graph.cluster_of[*found];
            break;
        }
        leads[shell] += (opposites[cluster] != no_index ? 1 : 0) - 0.9;
    }
    for (Index cluster = 0; cluster < graph.size(); ++cluster) {
        if (leads[shells.of_point[graph.points[cluster][0]]] < 0) opposites[cluster] = no_index;
    }
    return opposites;
}

}  // namespace

void symmetrize(const Character& character, const JoinedMesh& joined, const SurfaceGraph& graph,
                const std::vector<bool>& may_take_weight, std::vector<Row>& rows) {
    const std::vector<JointPair> named = pairs_by_name(character.nodes);
    Plane plane;
    try {
        plane = find_plane(joined, named, {});
    } catch (const Error&) {
        return;
    }
    const double size = box_around(joined.surface.points).diagonal();
    const std::vector<Index> partners =
        pair_joints(character.nodes, joined.world, may_take_weight, named, plane, size);
    // Names pair joints wherever they are, and a plane along a limb mirrors the limb alone.
    const auto has_image = [&](const Influence& influence) {
        const Index partner = partners[influence.joint];
        return partner != no_index && may_take_weight[partner] &&
               glm::distance(plane.reflect(Vec3(joined.world[influence.joint][3])),
                             Vec3(joined.world[partner][3])) < 0.02 * size;
    };
    const std::vector<Index> opposites = opposite_clusters(joined, graph, plane, size);
    const std::vector<Row> before = rows;
    for (Index cluster = 0; cluster < rows.size(); ++cluster) {
        if (opposites[cluster] == no_index) continue;
        Row image = before[opposites[cluster]];
        if (!std::ranges::all_of(image, has_image) ||
            !std::ranges::all_of(before[cluster], has_image))
            continue;
        for (Influence& influence : image) influence.joint = partners[influence.joint];
        add_row(rows[cluster], unit_row(image), 1);
        rows[cluster] = unit_row(rows[cluster]);
    }
}

}  // namespace sinew

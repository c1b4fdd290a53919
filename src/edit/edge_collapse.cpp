#include "edit/edge_collapse.hpp"

#include <algorithm>
#include <limits>

namespace sinew {
namespace {

// What each kind of movement costs, where moving off the surface costs 1.
constexpr double border_weight = 1;
constexpr double seam_weight = 0.1;
constexpr double sliding_weight = 0.002;
constexpr double seam_sliding_weight = 0.02;
/// Quadrics overstate the distance. With less of them the true one decides more, and more slowly.
constexpr double quadric_weight = 0.5;
/// Among collapses that cost nothing, as on a plane, the short ones go first.
constexpr double length_weight = 1e-5;
/// A site with more faces waits for its neighbours to go, or the work would be quadratic.
constexpr std::size_t most_faces_at_site = 48;

}  // namespace

EdgeCollapser::EdgeCollapser(const MovingMesh& original, std::span<const double> limits)
    : original_(original),
      mesh_(original),
      face_count_(original.faces.size()),
      quadrics_(original.motions.size()),
      limits_(original.sites.size(), std::numeric_limits<double>::infinity()),
      faces_at_(original.sites.size()),
      samples_on_(original.faces.size()) {
    for (std::size_t point = 0; point < limits.size(); ++point) {
        double& limit = limits_[mesh_.site_of[point]];
        limit = std::min(limit, limits[point]);
    }
    for (Index site = 0; site < mesh_.sites.size(); ++site)
        samples_.push_back({{site, site, site}});
    for (Index face = 0; face < face_count_; ++face) add_face(face);
    for (const MovingMesh::Outline& outline : mesh_.outlines) add_outline(outline);
}

void EdgeCollapser::add_face(Index face) {
    const std::array<Index, 3>& sites = mesh_.faces[face].sites;
    const std::size_t poses = mesh_.pose_count;
    float area = 0;
    for (std::size_t pose = 0; pose < poses; ++pose) {
        const Vec3 normal = doubled_area(mesh_.posed_corners(sites, pose));
        const auto own = static_cast<float>(glm::length(normal) / static_cast<double>(2 * poses));
        for (const Index site : sites)
            quadrics_[site * poses + pose].add_plane(unit_or(normal, Vec3(0)), own / 3);
        area += own;
    }
    for (const Index site : sites) {
        if (faces_at_[site].empty()) samples_on_[face].push_back(site);
        faces_at_[site].push_back(face);
        samples_[site].area += area / 12;
    }
    samples_on_[face].push_back(static_cast<Index>(samples_.size()));
    samples_.push_back({sites, area * 3 / 4});
}

// A plane that stands upright on the edge keeps the outline from moving across the surface.
void EdgeCollapser::add_outline(const MovingMesh::Outline& outline) {
    std::array<Index, 3> sites = mesh_.faces[outline.corner / 3].sites;
    std::ranges::rotate(sites, sites.begin() + outline.corner % 3);
    const std::size_t poses = mesh_.pose_count;
    for (std::size_t pose = 0; pose < poses; ++pose) {
        const TriangleCorners corners = mesh_.posed_corners(sites, pose);
        const Vec3 edge = corners[1] - corners[0];
        const Vec3 normal = unit_or(glm::cross(edge, doubled_area(corners)), Vec3(0));
        const double weight = (outline.is_border ? border_weight : seam_weight) *
                              glm::dot(edge, edge) / static_cast<double>(poses);
        for (const Index site : {sites[0], sites[1]})
            quadrics_[site * poses + pose].add_plane(normal, static_cast<float>(weight));
    }
}

std::vector<Index> EdgeCollapser::neighbours(Index site) const {
    std::vector<Index> sites;
    sites.reserve(2 * faces_at_[site].size());
    for (const Index face : faces_at_[site]) {
        std::ranges::remove_copy(mesh_.faces[face].sites, std::back_inserter(sites), site);
    }
    std::ranges::sort(sites);
    sites.erase(std::ranges::unique(sites).begin(), sites.end());
    return sites;
}

// Each pose's quadric is taken back through that pose's skinning, so that their sum is a function
// of one shift at rest: DeCoro and Rusinkiewicz, "Pose-independent Simplification of Articulated
// Meshes", 2005.
std::optional<EdgeCollapser::Collapse> EdgeCollapser::plan(Index from, Index to) const {
    const MovingMesh::Site& gone = mesh_.sites[from];
    const MovingMesh::Site& kept = mesh_.sites[to];
    if (gone.is_locked || (gone.is_on_border && !kept.is_on_border)) return std::nullopt;
    const auto sliding = static_cast<float>(kept.is_on_seam ? seam_sliding_weight : sliding_weight);
    Mat3 a(0.0);
    Vec3 b(0);
    double c = 0;
    const std::size_t poses = mesh_.pose_count;
    for (std::size_t pose = 0; pose < poses; ++pose) {
        const auto& [position, linear] = mesh_.motion(to, pose);
        const Vec3f edge = position - mesh_.motion(from, pose).position;
        Quadric sum = quadrics_[from * poses + pose].about(edge) + quadrics_[to * poses + pose];
        const float area = sum.diagonal.x + sum.diagonal.y + sum.diagonal.z;
        sum.diagonal += area * sliding;
        a += Mat3(glm::transpose(linear) * sum.a() * linear);
        b += Vec3(sum.b * linear);
        c += sum.c + length_weight * area * glm::dot(edge, edge);
    }
    const Vec3 shift = kept.is_on_border || is_singular(Mat4(a)) ? Vec3(0) : -(glm::inverse(a) * b);
    const double cost = c + glm::dot(b, shift);
    if (!std::isfinite(cost)) return std::nullopt;
    return Collapse{from, to, shift, quadric_weight * std::max(cost, 0.0)};
}

Index EdgeCollapser::corner_at(Index face, Index site) const {
    const std::array<Index, 3>& sites = mesh_.faces[face].sites;
    const auto at = static_cast<Index>(std::ranges::find(sites, site) - sites.begin());
    return at < 3 ? 3 * face + at : no_index;
}

Index EdgeCollapser::corner_on(Index face, const Collapse& collapse) const {
    return std::min(corner_at(face, collapse.from), corner_at(face, collapse.to));
}

EdgeCollapser::Fan EdgeCollapser::fan_of(const Collapse& collapse) const {
    Fan fan;
    for (const Index face : faces_at_[collapse.from]) {
        const bool is_on_edge =
            collapse.from != collapse.to && corner_at(face, collapse.to) != no_index;
        (is_on_edge ? fan.removed : fan.kept).push_back(face);
    }
    for (const Index face : faces_at_[collapse.to]) {
        if (corner_at(face, collapse.from) == no_index) fan.kept.push_back(face);
    }
    for (const Index face : fan.kept) {
        fan.corners.push_back(mesh_.rest_corners(mesh_.faces[face].sites));
        fan.corners.back()[corner_on(face, collapse) % 3] =
            mesh_.sites[collapse.to].rest + collapse.shift;
    }
    return fan;
}

bool EdgeCollapser::keeps_topology(const Collapse& collapse, const Fan& fan) const {
    if (fan.removed.empty() || fan.kept.empty()) return false;
    if (mesh_.sites[collapse.from].is_on_border && fan.removed.size() != 1) return false;
    const auto any_has = [&](std::span<const Index> faces, Index site) {
        return std::ranges::any_of(faces,
                                   [&](Index face) { return corner_at(face, site) != no_index; });
    };
    // Only the far corners of the faces that go may be next to both ends, and each must keep a
    // face.
    std::vector<Index> shared;
    std::ranges::set_intersection(neighbours(collapse.from), neighbours(collapse.to),
                                  std::back_inserter(shared));
    for (const Index site : shared) {
        if (!any_has(fan.removed, site) || !any_has(fan.kept, site)) return false;
    }
    // A tetrahedron would become two faces, back to back.
    const auto spans_shared = [&](Index end) {
        return std::ranges::any_of(faces_at_[end], [&](Index face) {
            return std::ranges::count_if(
                       shared, [&](Index site) { return corner_at(face, site) != no_index; }) == 2;
        });
    };
    return !spans_shared(collapse.from) || !spans_shared(collapse.to);
}

bool EdgeCollapser::folds(const Fan& fan) const {
    for (std::size_t at = 0; at < fan.kept.size(); ++at) {
        const Vec3 before = doubled_area(mesh_.rest_corners(mesh_.faces[fan.kept[at]].sites));
        const Vec3 after = doubled_area(fan.corners[at]);
        const double size = glm::length(before);
        if (glm::dot(before, after) < size * std::max(0.2 * glm::length(after), 1e-3 * size))
            return true;
    }
    return false;
}

std::optional<double> EdgeCollapser::full_cost(const Collapse& collapse) const {
    if (std::max(faces_at_[collapse.from].size(), faces_at_[collapse.to].size()) >
        most_faces_at_site)
        return std::nullopt;
    const Fan fan = fan_of(collapse);
    if (!keeps_topology(collapse, fan) || folds(fan)) return std::nullopt;
    const std::optional<double> distance = distance_cost(collapse, fan);
    if (!distance) return std::nullopt;
    const double cost = std::max(collapse.cost, *distance) + texture_cost(collapse, fan);
    return std::isfinite(cost) ? std::optional(cost) : std::nullopt;
}

void EdgeCollapser::apply(const Collapse& collapse) {
    const Index from = collapse.from;
    const Index to = collapse.to;
    const Fan fan = fan_of(collapse);
    const std::vector<std::pair<Index, Index>> places = place_samples(fan);
    for (const Index face : fan.kept) {
        const Index corner = corner_on(face, collapse);
        for (MovingMesh::Attribute& values : mesh_.attributes)
            values[corner] = value_after(values, face, collapse, fan).value_or(values[corner]);
        mesh_.faces[face].sites[corner % 3] = to;
        samples_on_[face].clear();
    }
    for (const auto& [sample, nearest] : places) samples_on_[fan.kept[nearest]].push_back(sample);
    for (const Index face : fan.removed) {
        for (const Index site : mesh_.faces[face].sites) std::erase(faces_at_[site], face);
        mesh_.faces[face].sites[0] = no_index;
        samples_on_[face] = std::vector<Index>();
    }
    face_count_ -= fan.removed.size();
    faces_at_[from].clear();
    faces_at_[to] = fan.kept;

    const std::size_t poses = mesh_.pose_count;
    for (std::size_t pose = 0; pose < poses; ++pose) {
        auto& [position, linear] = mesh_.motions[to * poses + pose];
        const Vec3f shift = linear * Vec3f(collapse.shift);
        position += shift;
        Quadric& quadric = quadrics_[to * poses + pose];
        quadric = quadric.about(shift);
        if (from != to)
            quadric = quadric + quadrics_[from * poses + pose].about(
                                    position - mesh_.motion(from, pose).position);
    }
    mesh_.sites[to].rest += collapse.shift;
    mesh_.sites[to].is_on_seam |= mesh_.sites[from].is_on_seam;
    limits_[to] = std::min(limits_[to], limits_[from]);
}

}  // namespace sinew

#include <algorithm>
#include <limits>

#include "edit/edge_collapse.hpp"
#include "geometry/nearest_surface.hpp"

// What a collapse does to the textures and to the true distance from the original.
namespace sinew {
namespace {

// What sliding a texture costs, where moving off the surface costs 1.
constexpr double texture_weight = 0.1;
constexpr double broken_seam_weight = 1;
/// What the way back counts for: from the site that moves, to the original.
constexpr double return_weight = 0.02;
/// What holds a site back while it is refitted.
constexpr double refit_damping = 0.02;

Vec3 mix_corners(const TriangleCorners& corners, const Vec3& shares) {
    return corners[0] * shares.x + corners[1] * shares.y + corners[2] * shares.z;
}

Vec3 centre_of(const TriangleCorners& corners) {
    return mix_corners(corners, Vec3(1.0 / 3));
}

double squared_gap(const TriangleCorners& corners, const Vec3& position) {
    const Vec3 gap = mix_corners(corners, nearest_shares(corners, position)) - position;
    return glm::dot(gap, gap);
}

}  // namespace

// A corner takes its value from along the edge, as a face on its own side of any seam has it. With
// no such face, it keeps its own, so that no face ever reaches into another part of a texture.
std::optional<Vec4f> EdgeCollapser::value_after(const MovingMesh::Attribute& values, Index face,
                                                const Collapse& collapse, const Fan& fan) const {
    const Index corner = corner_on(face, collapse);
    const Index site = mesh_.faces[face].sites[corner % 3];
    const Vec3 edge = mesh_.sites[collapse.from].rest - mesh_.sites[collapse.to].rest;
    const double along = glm::dot(collapse.shift, edge) / std::max(glm::dot(edge, edge), 1e-60);
    for (const Index gone : fan.removed) {
        if (mesh_.faces[gone].material != mesh_.faces[face].material ||
            !is_same_attribute(values[corner_at(gone, site)], values[corner]))
            continue;
        const Vec4f& kept = values[corner_at(gone, collapse.to)];
        return kept + (values[corner_at(gone, collapse.from)] - kept) *
                          static_cast<float>(std::clamp(along, 0.0, 1.0));
    }
    return std::nullopt;
}

// How far the texture slides over each face. One whose UVs are all at a point, as on a palette,
// shows no sliding.
double EdgeCollapser::texture_cost(const Collapse& collapse, const Fan& fan) const {
    if (mesh_.source->uv_sets.empty()) return 0;
    const MovingMesh::Attribute& uvs = mesh_.attributes[0];
    double cost = 0;
    for (std::size_t at = 0; at < fan.kept.size(); ++at) {
        const Index face = fan.kept[at];
        const Index own = corner_on(face, collapse) % 3;
        const Index next = (own + 1) % 3;
        const Index last = (own + 2) % 3;
        const Vec2 uv(uvs[3 * face + own]);
        const glm::dmat2 sides(Vec2(uvs[3 * face + next]) - uv, Vec2(uvs[3 * face + last]) - uv);
        const TriangleCorners before = mesh_.rest_corners(mesh_.faces[face].sites);
        const Vec3 normal = doubled_area(before);
        if (std::abs(glm::determinant(sides)) < 1e-12 || glm::length(normal) == 0) continue;

        const std::optional<Vec4f> after = value_after(uvs, face, collapse, fan);
        const Vec2 shares = after ? glm::inverse(sides) * (Vec2(*after) - uv) : Vec2(0);
        const Vec3 moved = fan.corners[at][own] - before[own];
        Vec3 slide = moved - (before[next] - before[own]) * shares.x -
                     (before[last] - before[own]) * shares.y;
        slide -= normal * (glm::dot(slide, normal) / glm::dot(normal, normal));
        const double area =
            glm::length(doubled_area(mesh_.posed_corners(mesh_.faces[face].sites, 0))) / 2;
        const double to_world = 2 * area / glm::length(normal);
        const bool breaks_seam = !after && mesh_.faces[face].sites[own] == collapse.from;
        // The slide fades to nothing at the other corners, so its mean square is a sixth.
        cost += (breaks_seam ? broken_seam_weight : texture_weight) * area * to_world *
                std::min(glm::dot(slide, slide), 4 * glm::dot(moved, moved)) / 6;
    }
    return cost;
}

/// Pairs each sample of the fan with its nearest face, by its place in `kept`.
std::vector<std::pair<Index, Index>> EdgeCollapser::place_samples(const Fan& fan) const {
    std::vector<std::pair<Index, Index>> places;
    for (const std::vector<Index>* faces : {&fan.removed, &fan.kept}) {
        for (const Index face : *faces) {
            for (const Index sample : samples_on_[face]) places.emplace_back(sample, 0);
        }
    }
    for (auto& [sample, nearest] : places) {
        const Vec3 position = centre_of(original_.rest_corners(samples_[sample].sites));
        double least = std::numeric_limits<double>::infinity();
        for (Index at = 0; at < fan.kept.size(); ++at) {
            const double gap = squared_gap(fan.corners[at], position);
            if (gap >= least) continue;
            least = gap;
            nearest = at;
        }
    }
    return places;
}

// Planes go on for ever, so quadrics do not see a spike or a thin limb grow shorter.
std::optional<double> EdgeCollapser::distance_cost(const Collapse& collapse, const Fan& fan) const {
    double limit = limits_[collapse.from];
    for (const Index face : fan.kept) {
        for (const Index site : mesh_.faces[face].sites) limit = std::min(limit, limits_[site]);
    }
    const std::vector<std::pair<Index, Index>> places = place_samples(fan);
    // The way back needs measuring too, or a site could stand far out, with its faces still near.
    const Vec3 rest = mesh_.sites[collapse.to].rest + collapse.shift;
    std::pair<double, Index> below{std::numeric_limits<double>::infinity(), no_index};
    double fan_area = 0;
    for (const auto& [sample, nearest] : places) {
        const auto& [sites, area] = samples_[sample];
        fan_area += area;
        if (sites[0] != sites[1])
            below = std::min(below, {squared_gap(original_.rest_corners(sites), rest), sample});
    }
    std::vector<TriangleCorners> corners(fan.kept.size());
    double cost = 0;
    for (std::size_t pose = 0; pose < mesh_.pose_count; ++pose) {
        const auto& [position, linear] = mesh_.motion(collapse.to, pose);
        const Vec3 moved = position + linear * Vec3f(collapse.shift);
        if (below.second != no_index) {
            const double gap =
                squared_gap(original_.posed_corners(samples_[below.second].sites, pose), moved);
            if (!(gap <= limit * limit)) return std::nullopt;
            cost += return_weight * fan_area * gap;
        }
        for (std::size_t at = 0; at < corners.size(); ++at) {
            corners[at] = mesh_.posed_corners(mesh_.faces[fan.kept[at]].sites, pose);
            corners[at][corner_on(fan.kept[at], collapse) % 3] = moved;
        }
        for (const auto& [sample, nearest] : places) {
            const auto& [sites, area] = samples_[sample];
            const double gap =
                squared_gap(corners[nearest], centre_of(original_.posed_corners(sites, pose)));
            if (!(gap <= limit * limit)) return std::nullopt;
            cost += area * gap;
        }
    }
    return cost / static_cast<double>(mesh_.pose_count);
}

// Quadrics fit the sites to the original, and this fits the faces between them: least squares of
// each sample's distance from the plane of its face, or from its edge if it lies beyond that.
void EdgeCollapser::refit(Index site) {
    if (mesh_.sites[site].is_on_border || faces_at_[site].empty()) return;
    Collapse move{site, site};
    const Fan before = fan_of(move);
    Mat3 a(0.0);
    Vec3 b(0);
    for (const Index face : before.kept) {
        for (std::size_t pose = 0; pose < mesh_.pose_count; ++pose) {
            const TriangleCorners corners = mesh_.posed_corners(mesh_.faces[face].sites, pose);
            const Vec3 normal = unit_or(doubled_area(corners), Vec3(0));
            const Mat3 linear(mesh_.motion(site, pose).linear);
            double weight = 0;
            for (const Index sample : samples_on_[face]) {
                const auto& [sites, area] = samples_[sample];
                const Vec3 position = centre_of(original_.posed_corners(sites, pose));
                const Vec3 shares = nearest_shares(corners, position);
                const double share = shares[static_cast<int>(corner_at(face, site) % 3)];
                const Vec3 gap = position - mix_corners(corners, shares);
                const Vec3 slope = unit_or(gap, normal) * linear * share;
                a += glm::outerProduct(slope, slope) * double{area};
                b += slope * (glm::length(gap) * area);
                weight += area / 6;
            }
            a += glm::transpose(linear) * linear * (weight * refit_damping);
        }
    }
    if (is_singular(Mat4(a))) return;
    move.shift = glm::inverse(a) * b;
    const Fan after = fan_of(move);
    if (folds(after)) return;
    const std::optional<double> was = distance_cost({site, site}, before);
    const std::optional<double> is = distance_cost(move, after);
    if (was && is && *is + texture_cost(move, after) < *was) apply(move);
}

}  // namespace sinew

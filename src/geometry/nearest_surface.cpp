#include "geometry/nearest_surface.hpp"

#include <algorithm>
#include <limits>

#include "model/math.hpp"

namespace sinew {
namespace {

/// Of the surface's size: how much nearer one that faces the other way must be, to win.
constexpr double facing_bias = 2e-4;
/// How much the distance from a place beside the point counts, to that from the point.
constexpr double beside_bias = 1e-3;

/// The shares of the triangle's corners in its nearest place to `p`.
Vec3 nearest_shares(const std::array<Vec3, 3>& corners, const Vec3& normal, const Vec3& p) {
    Vec3 shares(0);
    for (int at = 0; at < 3; ++at) {
        const Vec3& from = corners[(at + 1) % 3];
        shares[at] = glm::dot(normal, glm::cross(corners[(at + 2) % 3] - from, p - from));
    }
    if (std::min({shares.x, shares.y, shares.z}) > 0)
        return shares / (shares.x + shares.y + shares.z);

    double least = std::numeric_limits<double>::infinity();
    for (int at = 0; at < 3; ++at) {
        const Vec3 edge = corners[(at + 1) % 3] - corners[at];
        const double square = glm::dot(edge, edge);
        const double along =
            square > 0 ? std::clamp(glm::dot(p - corners[at], edge) / square, 0.0, 1.0) : 0;
        const double distance = glm::distance(corners[at] + edge * along, p);
        if (distance >= least) continue;
        least = distance;
        shares = Vec3(0);
        shares[at] = 1 - along;
        shares[(at + 1) % 3] = along;
    }
    return shares;
}

}  // namespace

Vec3 nearest_shares(const std::array<Vec3, 3>& corners, const Vec3& position) {
    return nearest_shares(corners, glm::cross(corners[1] - corners[0], corners[2] - corners[0]),
                          position);
}

/// A bounding volume hierarchy, split at medians down to single triangles. A node over n triangles
/// and its descendants take 2n - 1 places: itself, its first half, then its second.
struct NearestSurface::Tree {
    struct Node {
        Vec3f low;
        Vec3f high;
        Index triangle = 0;  ///< If it is a leaf.

        [[nodiscard]] float distance_squared(const Vec3f& point) const {
            const Vec3f gap = glm::max(glm::max(low - point, point - high), 0.0F);
            return glm::dot(gap, gap);
        }
    };

    std::span<const Vec3> points;
    std::vector<Corners> triangles;
    Vec3 origin{0.0};
    double size = 1;
    std::vector<Node> nodes;

    /// Nodes are in single precision, so their space has the surface within the unit sphere.
    [[nodiscard]] Vec3f to_node_space(const Vec3& point) const {
        const Vec3 scaled = (point - origin) / size;
        return glm::mix(glm::clamp(scaled, -1e9, 1e9), Vec3(0), glm::isnan(scaled));
    }

    void build(std::span<Node> leaves) {
        Node all = leaves[0];
        for (const Node& leaf : leaves)
            all = {glm::min(all.low, leaf.low), glm::max(all.high, leaf.high), leaf.triangle};
        nodes.push_back(all);
        if (leaves.size() == 1) return;
        const Vec3f extent = all.high - all.low;
        int axis = extent.y > extent.x ? 1 : 0;
        if (extent.z > extent[axis]) axis = 2;
        std::ranges::nth_element(
            leaves, leaves.begin() + std::ssize(leaves) / 2, {},
            [&](const Node& leaf) { return leaf.low[axis] + leaf.high[axis]; });
        build(leaves.first(leaves.size() / 2));
        build(leaves.subspan(leaves.size() / 2));
    }
};

struct NearestSurface::Search {
    const Tree& tree;
    Vec3 position;
    Vec3 normal;
    std::optional<Vec3> beside;
    Vec3f from = tree.to_node_space(position);
    Place best;
    std::pair<double, Index> least{std::numeric_limits<double>::infinity(), 0};

    /// Ties go by number, so that the shape of the tree does not show in the answer.
    void offer(Index triangle) {
        Place place{tree.triangles[triangle]};
        const auto [a, b, c] = place.points;
        const std::array corners{tree.points[a], tree.points[b], tree.points[c]};
        const Vec3 area = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
        place.normal = unit_or(area / (tree.size * tree.size), Vec3(0));
        place.shares = nearest_shares(corners, place.normal, position);
        place.distance = glm::distance(place.of(tree.points), position);
        const double bias = facing_bias * std::max(0.0, 0.5 - glm::dot(place.normal, normal));
        std::pair cost{place.distance / tree.size + bias, triangle};
        if (beside && cost < least) {
            const Place aside{place.points, nearest_shares(corners, place.normal, *beside)};
            cost.first += beside_bias * (glm::distance(aside.of(tree.points), *beside) / tree.size +
                                         0.01 * (1 - glm::dot(place.normal, normal)));
        }
        if (!(cost < least)) return;
        least = cost;
        best = place;
    }

    /// No cost is less than the distance. The margin covers the nodes' rounding.
    [[nodiscard]] bool is_too_far(double distance_squared) const {
        const double radius = least.first * 1.0001 + 1e-6;
        return distance_squared > radius * radius;
    }

    /// The nearer half goes first, since what it holds often rules out the other.
    void visit(std::size_t node, std::size_t count) {
        if (count == 1) return offer(tree.nodes[node].triangle);
        const std::size_t half = count / 2;
        const std::array children{node + 1, node + 2 * half};
        const std::array gaps{tree.nodes[children[0]].distance_squared(from),
                              tree.nodes[children[1]].distance_squared(from)};
        const std::size_t nearer = gaps[1] < gaps[0] ? 1 : 0;
        for (const std::size_t side : {nearer, 1 - nearer}) {
            if (!is_too_far(gaps[side])) visit(children[side], side == 0 ? half : count - half);
        }
    }
};

NearestSurface::NearestSurface(std::span<const Vec3> points, std::vector<Corners> triangles)
    : tree_(new Tree{points, std::move(triangles), points[0]}) {
    Tree& tree = *tree_;
    double reach = 0;
    for (const Vec3& point : points) reach = std::max(reach, glm::distance(point, tree.origin));
    tree.size = reach > 0 ? reach : 1;

    std::vector<Tree::Node> leaves;
    leaves.reserve(tree.triangles.size());
    for (const Corners& corners : tree.triangles) {
        const Vec3f a = tree.to_node_space(points[corners[0]]);
        const Vec3f b = tree.to_node_space(points[corners[1]]);
        const Vec3f c = tree.to_node_space(points[corners[2]]);
        leaves.push_back({glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c)),
                          static_cast<Index>(leaves.size())});
    }
    tree.nodes.reserve(2 * leaves.size());
    tree.build(leaves);
}

NearestSurface::~NearestSurface() = default;

NearestSurface::Place NearestSurface::nearest(const Vec3& position, const Vec3& normal,
                                              const std::optional<Vec3>& beside) const {
    Search search{*tree_, position, normal, beside};
    search.offer(0);
    search.visit(0, tree_->triangles.size());
    return search.best;
}

}  // namespace sinew

#include "geometry/nearest_surface.hpp"

#include <algorithm>
#include <limits>
#include <new>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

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

/// Embree works in single precision, so it gets the points moved and scaled into a unit box.
struct NearestSurface::Tree {
    std::span<const Vec3> points;
    std::vector<Corners> triangles;
    Vec3 origin{0.0};
    double size = 1;
    std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device{rtcNewDevice(nullptr),
                                                             rtcReleaseDevice};
    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene{nullptr, rtcReleaseScene};

    [[nodiscard]] Vec3f to_box(const Vec3& point) const {
        return glm::clamp((point - origin) / size, -1e9, 1e9);
    }
};

struct NearestSurface::Search {
    const Tree& tree;
    Vec3 position;
    Vec3 normal;
    std::optional<Vec3> beside;
    Place best;
    std::pair<double, Index> least{std::numeric_limits<double>::infinity(), 0};

    /// Ties go by number, so that the shape of the tree does not show in the answer.
    bool offer(Index triangle) {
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
        if (!(cost < least)) return false;
        least = cost;
        best = place;
        return true;
    }

    static bool visit(RTCPointQueryFunctionArguments* arguments) {
        auto& search = *static_cast<Search*>(arguments->userPtr);
        if (!search.offer(arguments->primID)) return false;
        arguments->query->radius = static_cast<float>(search.least.first * 1.0001 + 1e-6);
        return true;
    }
};

NearestSurface::NearestSurface(std::span<const Vec3> points, std::vector<Corners> triangles)
    : tree_(new Tree{points, std::move(triangles), points[0]}) {
    Tree& tree = *tree_;
    double reach = 0;
    for (const Vec3& point : points) reach = std::max(reach, glm::distance(point, tree.origin));
    tree.size = reach > 0 ? reach : 1;
    if (!tree.device) throw std::bad_alloc();
    tree.scene.reset(rtcNewScene(tree.device.get()));

    const std::unique_ptr<RTCGeometryTy, void (*)(RTCGeometry)> geometry(
        rtcNewGeometry(tree.device.get(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
    auto* positions = static_cast<Vec3f*>(
        rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                sizeof(Vec3f), points.size()));
    auto* corners = static_cast<Corners*>(
        rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                sizeof(Corners), tree.triangles.size()));
    if (positions == nullptr || corners == nullptr) throw std::bad_alloc();
    std::ranges::transform(points, positions,
                           [&](const Vec3& point) { return tree.to_box(point); });
    std::ranges::copy(tree.triangles, corners);
    rtcCommitGeometry(geometry.get());
    rtcAttachGeometry(tree.scene.get(), geometry.get());
    rtcCommitScene(tree.scene.get());
    if (rtcGetDeviceError(tree.device.get()) != RTC_ERROR_NONE) throw std::bad_alloc();
}

NearestSurface::~NearestSurface() = default;

NearestSurface::Place NearestSurface::nearest(const Vec3& position, const Vec3& normal,
                                              const std::optional<Vec3>& beside) const {
    Search search{*tree_, position, normal, beside};
    search.offer(0);
    const Vec3f from = tree_->to_box(position);
    RTCPointQuery query{from.x, from.y, from.z, 0, std::numeric_limits<float>::infinity()};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(tree_->scene.get(), &query, &context, Search::visit, &search);
    return search.best;
}

}  // namespace sinew

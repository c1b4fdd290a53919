#pragma once

#include <algorithm>
#include <sstream>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "support/support.hpp"

// The corpus's reference poses, which are points in no order.
namespace sinew::test {

inline std::vector<Vec3> read_reference(const std::filesystem::path& file) {
    std::istringstream text(read_text(file));
    std::vector<Vec3> points;
    for (std::string line; std::getline(text, line);) {
        Vec3& point = points.emplace_back();
        std::istringstream(line) >> point.x >> point.y >> point.z;
    }
    return points;
}

/// The posed points that a face uses.
inline std::vector<Vec3> surface_points(const Character& character, const Pose& pose) {
    const std::vector<Mat4> world = world_matrices(character, pose);
    std::vector<Vec3> points;
    for (const Instance& instance : character.instances) {
        Surface surface = pose_surface(character, instance, pose, world, Normals::skip);
        std::vector<bool> is_used(surface.points.size());
        for (const Index point : character.meshes[instance.mesh].faces.items()) {
            if (!is_used[point]) points.push_back(surface.points[point]);
            is_used[point] = true;
        }
    }
    return points;
}

inline std::size_t count_unmatched(const std::vector<Vec3>& wanted, std::vector<Vec3> offered,
                                   double reach) {
    const auto along = [](const Vec3& point) {
        return point.x * 0.48 + point.y * 0.6 + point.z * 0.64;
    };
    std::sort(offered.begin(), offered.end(),
              [&](const Vec3& a, const Vec3& b) { return along(a) < along(b); });
    return std::ranges::count_if(wanted, [&](const Vec3& point) {
        auto other = std::ranges::lower_bound(offered, along(point) - reach, {}, along);
        for (; other != offered.end() && along(*other) <= along(point) + reach; ++other) {
            if (glm::distance(*other, point) <= reach) return false;
        }
        return true;
    });
}

inline double diagonal(const std::vector<Vec3>& points) {
    Vec3 low = points.at(0);
    Vec3 high = low;
    for (const Vec3& point : points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    return glm::distance(low, high);
}

}  // namespace sinew::test

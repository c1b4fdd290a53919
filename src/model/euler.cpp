#include "model/euler.hpp"

#include <cmath>
#include <numbers>

#include "model/math.hpp"

namespace sinew {

Quat from_euler(const Vec3& radians, const AxisOrder& order) {
    Quat rotation = no_rotation;
    for (const int axis : order) {
        if (radians[axis] == 0) continue;
        Vec3 direction(0);
        direction[axis] = 1;
        rotation = glm::angleAxis(radians[axis], direction) * rotation;
    }
    return rotation;
}

Vec3 to_euler(const Quat& rotation, const AxisOrder& order) {
    const auto [first, middle, last] = order;
    const double sign = middle == (first + 1) % 3 ? 1 : -1;
    const Mat3 axes = glm::mat3_cast(rotation);
    const double middle_cosine = std::hypot(axes[first][first], axes[first][middle]);

    Vec3 radians(0);
    radians[middle] = std::atan2(-sign * axes[first][last], middle_cosine);
    if (middle_cosine > 1e-9) {
        radians[first] = std::atan2(sign * axes[middle][last], axes[last][last]);
        radians[last] = std::atan2(sign * axes[first][middle], axes[first][first]);
    } else {
        radians[first] = std::atan2(-sign * axes[last][middle], axes[middle][middle]);
    }
    return radians;
}

Vec3 nearest_euler(const Quat& rotation, const Vec3& previous, const AxisOrder& order) {
    constexpr double pi = std::numbers::pi;
    const auto [first, middle, last] = order;
    const auto unwound = [&](const Vec3& angles) {
        return angles + glm::round((previous - angles) / (2 * pi)) * (2 * pi);
    };
    Vec3 plain = to_euler(rotation, order);
    if (std::cos(plain[middle]) < 1e-6) {
        // The first and last turns are then about one axis, so the last can stay where it was.
        const double sign =
            std::copysign(1.0, middle == (first + 1) % 3 ? plain[middle] : -plain[middle]);
        plain[first] += sign * (previous[last] - plain[last]);
        plain[last] = previous[last];
        return unwound(plain);
    }
    Vec3 other = plain + pi;
    other[middle] = pi - plain[middle];
    plain = unwound(plain);
    other = unwound(other);
    return glm::distance(plain, previous) <= glm::distance(other, previous) ? plain : other;
}

}  // namespace sinew

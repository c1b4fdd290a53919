#include "pack/grid.hpp"

#include <algorithm>

#include "pack/floats.hpp"

namespace sinew::pack {

KeySpace::KeySpace(const Channel& channel, std::span<const Value> values)
    : is_rotation_(channel.kind == Channel::Kind::rotation),
      side_(values[0].w < 0 ? -values[0] : values[0]) {
    for (const Value& value : values) range_.add(coordinates(value));
}

Vec3 KeySpace::coordinates(Value value) const {
    if (!is_rotation_) return {value};
    if (glm::dot(value, side_) < 0) value = -value;
    // The projection runs off to infinity at w = -1.
    if (value.w < -0.5) value = -value;
    return Vec3(value) * (1 / (1 + value.w));
}

Value KeySpace::value_of(const Vec3& coordinates) const {
    if (!is_rotation_) return {coordinates, 0};
    const double scale = 2 / (1 + glm::dot(coordinates, coordinates));
    return {coordinates * scale, scale - 1};
}

Mat3 KeySpace::slope_at(const Value& value) const {
    if (!is_rotation_) return Mat3(1.0);
    const Vec3 point = coordinates(value);
    const double square = glm::dot(point, point);
    const Mat3 cross(0, point.z, -point.y, -point.z, 0, point.x, point.y, -point.x, 0);
    return (Mat3(1 - square) + (glm::outerProduct(point, point) - cross) * 2.0) *
           (4 / ((1 + square) * (1 + square)));
}

Value KeySpace::middle() const {
    if (!is_rotation_) return widen(narrow(Value(range_.centre(), 0)));
    return glm::normalize(widen(narrow(value_of(without_residue(range_.centre())))));
}

Grid::Grid(const KeySpace& space, const glm::uvec3& widths, double inset, Index target)
    : space_(&space), low_(space.range().low) {
    const Vec3 sides = space.range().sides();
    for (int axis = 0; axis < 3; ++axis) {
        record_.widths[axis] = static_cast<std::uint8_t>(widths[axis]);
        record_.key_width += record_.widths[axis];
        most_[axis] = (1U << widths[axis]) - 1;
        if (widths[axis] > 0) step_[axis] = sides[axis] / (most_[axis] + 2 * inset);
        low_[axis] += widths[axis] > 0 ? inset * step_[axis] : sides[axis] / 2;
    }
    record_.target = target;
    record_.low = narrow(space.is_rotation() ? without_residue(low_) : low_);
    record_.step = narrow(step_);
    low_ = widen(record_.low);
    step_ = widen(record_.step);
    for (int axis = 0; axis < 3; ++axis) {
        if (step_[axis] > 0) per_step_[axis] = 1 / step_[axis];
    }
}

glm::uvec3 Grid::nearest(const Value& value, const Mat3& weight) const {
    const Vec3 wanted = space_->coordinates(value) - low_;
    const auto rounded = [&](int axis, double place) {
        const double number = place * per_step_[axis] + 0.5;
        return number > 0 ? static_cast<unsigned>(std::min(number, most_[axis])) : 0U;
    };
    glm::uvec3 best(rounded(0, wanted.x), rounded(1, wanted.y), rounded(2, wanted.z));
    const Vec3 offset = Vec3(best) * step_ - wanted;
    const Vec3 pull = weight * offset;

    // A twist about the bone costs little and lies along no axis, so a neighbour can be better.
    // The cost's rise is a term for each axis that steps, and one for each pair of them.
    const Vec3 slope = 2.0 * pull * step_;
    const Vec3 curve = Vec3(weight[0][0], weight[1][1], weight[2][2]) * step_ * step_;
    const double xy = 2 * weight[0][1] * step_.x * step_.y;
    const double xz = 2 * weight[0][2] * step_.x * step_.z;
    const double yz = 2 * weight[1][2] * step_.y * step_.z;
    const glm::ivec3 first(glm::max(-Vec3(best), -1.0));
    const glm::ivec3 last(glm::min(most_ - Vec3(best), 1.0));
    glm::ivec3 move(0);
    double least = 0;
    for (int x = first.x; x <= last.x; ++x) {
        for (int y = first.y; y <= last.y; ++y) {
            const double of_xy = x * (slope.x + x * curve.x + y * xy) + y * (slope.y + y * curve.y);
            const double along_z = slope.z + x * xz + y * yz;
            const int z = along_z > curve.z ? first.z : (along_z < -curve.z ? last.z : 0);
            const double rise = of_xy + z * (along_z + z * curve.z);
            if (rise < least) std::tie(least, move) = std::pair(rise, glm::ivec3(x, y, z));
        }
    }
    return glm::ivec3(best) + move;
}

Key Grid::key_at(Index moment, const glm::uvec3& numbers) const {
    return {moment, numbers, space_->value_of(widen(narrow(low_ + Vec3(numbers) * step_)))};
}

}  // namespace sinew::pack

#pragma once

#include <cmath>

#include "sinew/runtime/basics.hpp"

/// The little maths that changing a pose needs. A rotation is a unit quaternion in a `Float4`, and
/// every matrix is affine.
namespace sinew::runtime {

[[nodiscard]] constexpr Float3 xyz(const Float4& v) {
    return {v.x, v.y, v.z};
}

[[nodiscard]] constexpr Float4 with_w(const Float3& v, float w) {
    return {v.x, v.y, v.z, w};
}

[[nodiscard]] constexpr Float3 operator+(const Float3& a, const Float3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

[[nodiscard]] constexpr Float3 operator-(const Float3& a, const Float3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

[[nodiscard]] constexpr Float3 operator*(const Float3& v, float factor) {
    return {v.x * factor, v.y * factor, v.z * factor};
}

[[nodiscard]] constexpr float dot(const Float3& a, const Float3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

[[nodiscard]] constexpr Float3 cross(const Float3& a, const Float3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

[[nodiscard]] inline float length(const Float3& v) {
    return std::sqrt(dot(v, v));
}

/// `v` at unit length, or `fallback` where it has no direction or is not finite.
[[nodiscard]] inline Float3 unit_or(const Float3& v, const Float3& fallback) {
    const float square = dot(v, v);
    return std::isnormal(square) ? v * (1 / std::sqrt(square)) : fallback;
}

inline constexpr Float4 identity_rotation{0, 0, 0, 1};

/// The rotation that does `b` and then `a`.
[[nodiscard]] constexpr Float4 product(const Float4& a, const Float4& b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// The opposite rotation.
[[nodiscard]] constexpr Float4 conjugate(const Float4& q) {
    return {-q.x, -q.y, -q.z, q.w};
}

/// `q` at unit length, or the identity where it has no length or is not finite.
[[nodiscard]] inline Float4 normalized(const Float4& q) {
    const float square = dot(xyz(q), xyz(q)) + q.w * q.w;
    if (!std::isnormal(square)) return identity_rotation;
    const float scale = 1 / std::sqrt(square);
    return with_w(xyz(q) * scale, q.w * scale);
}

[[nodiscard]] constexpr Float3 rotate(const Float4& q, const Float3& v) {
    return v + cross(xyz(q), cross(xyz(q), v) + v * q.w) * 2;
}

/// About an axis of unit length: from X toward Y, if that is Z.
[[nodiscard]] inline Float4 axis_angle(const Float3& axis, float radians) {
    return with_w(axis * std::sin(radians / 2), std::cos(radians / 2));
}

/// The shortest rotation from one direction to another. Their lengths do not matter, and it is the
/// identity if either has none.
[[nodiscard]] Float4 rotation_between(const Float3& from, const Float3& to);

/// Part of the way along the shorter arc, as `blend` goes: a normalised weighted sum.
[[nodiscard]] Float4 nlerp(const Float4& from, const Float4& to, float share);

inline constexpr Matrix identity_matrix{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

[[nodiscard]] Matrix matrix_of(const Transform& transform);

/// What does `b` and then `a`.
[[nodiscard]] Matrix product(const Matrix& a, const Matrix& b);

/// The identity if there is none.
[[nodiscard]] Matrix inverse(const Matrix& matrix);

[[nodiscard]] constexpr Float3 position_of(const Matrix& matrix) {
    return xyz(matrix.columns[3]);
}

/// The rotation nearest to the matrix. A mirror is taken to be along its X axis.
[[nodiscard]] Float4 rotation_of(const Matrix& matrix);

[[nodiscard]] constexpr Float3 transform_direction(const Matrix& matrix, const Float3& v) {
    return xyz(matrix.columns[0]) * v.x + xyz(matrix.columns[1]) * v.y +
           xyz(matrix.columns[2]) * v.z;
}

[[nodiscard]] constexpr Float3 transform_point(const Matrix& matrix, const Float3& point) {
    return transform_direction(matrix, point) + position_of(matrix);
}

/// Where a prop goes, in model space: at `offset` from a node. `model` is from `local_to_model`.
/// A node that is not there stands for the model's origin.
[[nodiscard]] Matrix socket_matrix(std::span<const Matrix> model, std::uint32_t node,
                                   const Transform& offset = {});

}  // namespace sinew::runtime

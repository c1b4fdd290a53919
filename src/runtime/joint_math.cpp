#include "runtime/joint_math.hpp"

#include <algorithm>
#include <array>

namespace sinew::runtime {
namespace {

using Axes = std::array<Float4, 3>;

Float4 operator+(const Float4& a, const Float4& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

Float4 operator*(const Float4& v, float factor) {
    return {v.x * factor, v.y * factor, v.z * factor, v.w * factor};
}

float dot3(const Float4& a, const Float4& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

Float4 cross(const Float4& a, const Float4& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x, 0};
}

Axes cofactors(const Axes& axes) {
    return {cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])};
}

bool is_mirrored(const Axes& axes) {
    return dot3(cross(axes[0], axes[1]), axes[2]) < 0;
}

/// With lengths that total `total`, or zero.
Axes resized(const Axes& axes, float total) {
    float size = 0;
    for (const Float4& axis : axes) size += std::sqrt(dot3(axis, axis));
    const float factor = size > 1e-18F ? total / size : 0;
    return {axes[0] * factor, axes[1] * factor, axes[2] * factor};
}

Axes axes_of(const Matrix& matrix) {
    return resized({matrix.columns[0], matrix.columns[1], matrix.columns[2]}, 3);
}

/// Polar decomposition by Newton's method: a matrix and its cofactors have the same rotation, and
/// their mean is nearer to it.
Axes nearest_rotation(Axes axes) {
    if (is_mirrored(axes)) axes[0] = axes[0] * -1;
    for (int step = 0; step < 12; ++step) {
        const Axes other = resized(cofactors(axes), 3);
        float change = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Float4 gap = other[axis] + axes[axis] * -1;
            change += dot3(gap, gap);
            axes[axis] = axes[axis] + other[axis];
        }
        axes = resized(axes, 3);
        if (change < 1e-7F) break;
    }
    return axes;
}

/// Each branch finds the quaternion times its largest part, which cannot vanish.
Float4 quaternion_of(const Axes& rotation) {
    const auto& [x, y, z] = rotation;
    const std::array<float, 4> squares{1 + x.x - y.y - z.z, 1 - x.x + y.y - z.z,
                                       1 - x.x - y.y + z.z, 1 + x.x + y.y + z.z};
    const float most = std::ranges::max(squares);
    if (squares[3] == most) return normalized({y.z - z.y, z.x - x.z, x.y - y.x, most});
    if (squares[0] == most) return normalized({most, x.y + y.x, z.x + x.z, y.z - z.y});
    if (squares[1] == most) return normalized({x.y + y.x, most, y.z + z.y, z.x - x.z});
    return normalized({z.x + x.z, y.z + z.y, most, x.y - y.x});
}

}  // namespace

Float4 rotation_between(const Float3& from, const Float3& to) {
    const Float3 a = unit_or(from, {});
    const Float3 b = unit_or(to, {});
    if (dot(a, a) == 0 || dot(b, b) == 0) return identity_rotation;
    // The sum is along the bisector, and stays precise where `1 + dot(a, b)` would not.
    const Float3 sum = a + b;
    if (dot(sum, sum) > 1e-12F) return normalized(with_w(cross(a, sum), dot(sum, sum) / 2));
    const Float3 other = std::abs(a.x) < 0.5F ? Float3{1, 0, 0} : Float3{0, 1, 0};
    return normalized(with_w(cross(a, other), 0));
}

Float4 nlerp(const Float4& from, const Float4& to, float share) {
    const bool is_opposite = dot3(from, to) + from.w * to.w < 0;
    return normalized(from * (1 - share) + to * (is_opposite ? -share : share));
}

Matrix matrix_of(const Transform& transform) {
    const auto& [translation, rotation, scale] = transform;
    return {{with_w(rotate(rotation, {scale.x, 0, 0}), 0),
             with_w(rotate(rotation, {0, scale.y, 0}), 0),
             with_w(rotate(rotation, {0, 0, scale.z}), 0), with_w(xyz(translation), 1)}};
}

Matrix product(const Matrix& a, const Matrix& b) {
    const auto turned = [&](const Float4& v) {
        return a.columns[0] * v.x + a.columns[1] * v.y + a.columns[2] * v.z;
    };
    const auto& [x, y, z, origin] = b.columns;
    return {{turned(x), turned(y), turned(z), turned(origin) + a.columns[3]}};
}

Matrix inverse(const Matrix& matrix) {
    const auto [x, y, z] = cofactors({matrix.columns[0], matrix.columns[1], matrix.columns[2]});
    const float volume = dot3(x, matrix.columns[0]);
    if (!std::isnormal(volume)) return identity_matrix;
    const float scale = 1 / volume;
    Matrix result{{Float4{x.x, y.x, z.x, 0} * scale, Float4{x.y, y.y, z.y, 0} * scale,
                   Float4{x.z, y.z, z.z, 0} * scale}};
    result.columns[3] = with_w(transform_direction(result, position_of(matrix)) * -1, 1);
    return result;
}

Float4 rotation_of(const Matrix& matrix) {
    return quaternion_of(nearest_rotation(axes_of(matrix)));
}

Matrix socket_matrix(std::span<const Matrix> model, std::uint32_t node, const Transform& offset) {
    return product(node < model.size() ? model[node] : identity_matrix, matrix_of(offset));
}

Matrix normal_matrix(const Matrix& matrix) {
    const Axes axes = axes_of(matrix);
    const auto [x, y, z] = resized(cofactors(axes), is_mirrored(axes) ? -1 : 1);
    return {{x, y, z, {0, 0, 0, 1}}};
}

void split_matrix(const Matrix& matrix, DualQuaternion& motion, Matrix& stretch) {
    const Float4 turn = rotation_of(matrix);
    const Float4& shift = matrix.columns[3];
    motion = {turn, product({shift.x, shift.y, shift.z, 0}, turn) * 0.5F};
    // Turning back by the quaternion itself makes the split exact, whichever rotation was found.
    stretch = identity_matrix;
    for (std::size_t axis = 0; axis < 3; ++axis)
        stretch.columns[axis] = product(product(conjugate(turn), matrix.columns[axis]), turn);
}

}  // namespace sinew::runtime

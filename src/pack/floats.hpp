#pragma once

#include <cmath>

#include <glm/geometric.hpp>

#include "sinew/model/basics.hpp"
#include "sinew/runtime/basics.hpp"

/// Between the model's double precision and the runtime's single.
namespace sinew::pack {

inline runtime::Float3 narrow(const Vec3& vector) {
    return {static_cast<float>(vector.x), static_cast<float>(vector.y),
            static_cast<float>(vector.z)};
}

inline runtime::Float4 narrow(const glm::dvec4& vector) {
    const auto [x, y, z] = narrow(Vec3(vector));
    return {x, y, z, static_cast<float>(vector.w)};
}

inline runtime::Matrix narrow(const Mat4& matrix) {
    return {{narrow(matrix[0]), narrow(matrix[1]), narrow(matrix[2]), narrow(matrix[3])}};
}

/// For the axis of a rotation. What rounding leaves in place of a zero would give subnormal
/// products, which processors multiply slowly.
inline Vec3 without_residue(Vec3 axis) {
    for (int part = 0; part < 3; ++part) {
        if (axis[part] != 0 && std::abs(axis[part]) < 1e-10) axis[part] = 0;
    }
    return axis;
}

inline runtime::Transform narrow(const Transform& transform) {
    const Quat& turn = transform.rotation;
    return {narrow(glm::dvec4(transform.translation, 0)),
            narrow(glm::dvec4(without_residue({turn.x, turn.y, turn.z}), turn.w)),
            narrow(glm::dvec4(transform.scale, 0))};
}

inline Vec3 widen(const runtime::Float3& vector) {
    return {vector.x, vector.y, vector.z};
}

inline glm::dvec4 widen(const runtime::Float4& vector) {
    return {vector.x, vector.y, vector.z, vector.w};
}

inline Mat4 widen(const runtime::Matrix& matrix) {
    const auto& [x, y, z, w] = matrix.columns;
    return {widen(x), widen(y), widen(z), widen(w)};
}

inline Transform widen(const runtime::Transform& transform) {
    const glm::dvec4 turn = glm::normalize(widen(transform.rotation));
    return {Vec3(widen(transform.translation)), Quat(turn.w, turn.x, turn.y, turn.z),
            Vec3(widen(transform.scale))};
}

}  // namespace sinew::pack

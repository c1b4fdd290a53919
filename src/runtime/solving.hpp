#pragma once

#include <algorithm>
#include <optional>

#include "runtime/hierarchy.hpp"
#include "runtime/layers.hpp"
#include "sinew/runtime/math.hpp"

/// What IK and springs have in common.
namespace sinew::runtime::solving {

inline bool all_finite(const Float3& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

inline bool all_finite(const Float4& v) {
    return all_finite(xyz(v)) && std::isfinite(v.w);
}

inline bool all_finite(const Matrix& matrix) {
    return std::ranges::all_of(matrix.columns, [](const Float4& v) { return all_finite(v); });
}

template <class Value>
bool all_finite(const std::optional<Value>& value) {
    return !value || all_finite(*value);
}

inline Float3 mix(const Float3& from, const Float3& to, float share) {
    return from + (to - from) * share;
}

/// The part of `v` that is perpendicular to a unit axis.
inline Float3 rejection(const Float3& v, const Float3& axis) {
    return v - axis * dot(v, axis);
}

/// The determinant, which is negative for a mirror.
inline float volume_of(const Matrix& matrix) {
    return dot(cross(xyz(matrix.columns[0]), xyz(matrix.columns[1])), xyz(matrix.columns[2]));
}

/// A unit vector perpendicular to a unit axis, on the side of `toward` if that has one.
Float3 perpendicular(const Float3& axis, const Float3& toward);

/// The angle about a unit axis from one direction to another, or 0 if either is along the axis.
float angle_about(const Float3& axis, const Float3& from, const Float3& to);

/// About the same axis, by `share` of its angle or of `max_angle`, whichever is less.
Float4 partial_rotation(const Float4& rotation, float share, float max_angle = 4);

/// From a node's space to an ancestor's, or to the model's for `no_index`.
Matrix relative_matrix(const Asset& asset, std::span<const Transform> locals, std::uint32_t node,
                       std::uint32_t ancestor = no_index);

/// From model space in the stored pose to a node's space.
Matrix stored_to_node(const Asset& asset, std::uint32_t node);

/// A pose and its model matrices. Only `is_complete` checks anything.
struct PosedSkeleton {
    const Asset& asset;
    std::span<Transform> locals;
    std::span<Matrix> model;

    [[nodiscard]] bool is_complete() const {
        return locals.size() >= asset.parents.size() && model.size() >= asset.parents.size();
    }

    [[nodiscard]] const Matrix& parent_matrix(std::uint32_t node) const {
        return asset.parents[node] == no_index ? identity_matrix : model[asset.parents[node]];
    }

    /// Solvers work in the parent's space, where a joint's rotation is rigid however its ancestors
    /// are scaled or mirrored.
    void rotate_in_parent(std::uint32_t node, const Float4& rotation) const {
        locals[node].rotation = normalized(product(rotation, locals[node].rotation));
    }

    void update_node(std::uint32_t node) const {
        model[node] = product(parent_matrix(node), matrix_of(locals[node]));
    }

    void update_subtree(std::uint32_t root) const;

    /// By a step in model space. Returns false, and does nothing, if that is not finite.
    bool move_subtree(std::uint32_t root, const Float3& step) const;  // NOLINT(*-nodiscard)
};

}  // namespace sinew::runtime::solving

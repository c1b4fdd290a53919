#pragma once

#include <cmath>

#include "sinew/runtime/basics.hpp"

/// Quaternions, one at a time.
namespace sinew::runtime {

/// The rotation that does `b` and then `a`.
inline Float4 product(const Float4& a, const Float4& b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

inline Float4 conjugate(const Float4& q) {
    return {-q.x, -q.y, -q.z, q.w};
}

inline Float4 normalised(const Float4& q) {
    const float scale = 1 / std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

}  // namespace sinew::runtime

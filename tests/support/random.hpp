#pragma once

#include <algorithm>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "model/math.hpp"

/// Values for property tests. They may be drawn only inside a property.
namespace sinew::test {

/// From `-reach` to `reach`.
inline double any_number(double reach) {
    return reach * *rc::gen::resize(100, rc::gen::inRange(-1000, 1001)) / 1000;
}

inline Vec3 any_vector(double reach) {
    return {any_number(reach), any_number(reach), any_number(reach)};
}

inline Quat any_rotation() {
    return glm::normalize(Quat{any_number(1), any_vector(1)});
}

}  // namespace sinew::test

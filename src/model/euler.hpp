#pragma once

#include <array>

#include "sinew/model/basics.hpp"

namespace sinew {

/// Three different axes (0 is X), in the order in which their turns act on a point.
using AxisOrder = std::array<int, 3>;
inline constexpr AxisOrder order_xyz{0, 1, 2};

/// `radians` holds the angles about X, Y and Z, whatever the order.
Quat from_euler(const Vec3& radians, const AxisOrder& order = order_xyz);

/// The middle turn is within a quarter turn of zero. At gimbal lock the last turn is zero.
Vec3 to_euler(const Quat& rotation, const AxisOrder& order = order_xyz);

/// Of all the angles that give `rotation`, those nearest to `previous`. They run on through gimbal
/// lock without a jump.
Vec3 nearest_euler(const Quat& rotation, const Vec3& previous, const AxisOrder& order = order_xyz);

}  // namespace sinew

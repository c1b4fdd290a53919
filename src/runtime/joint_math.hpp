#pragma once

#include "sinew/runtime/math.hpp"
#include "sinew/runtime/skinning.hpp"

/// What the skinning kernels need of one joint's matrix, worked out once for each pose.
namespace sinew::runtime {

/// The inverse transpose of the 3 by 3 part, scaled so that its columns' lengths total 1. It exists
/// for a singular matrix too.
Matrix normal_matrix(const Matrix& matrix);

/// A dual quaternion holds only a rigid motion, so what is left over acts before it.
void split_matrix(const Matrix& matrix, DualQuaternion& motion, Matrix& stretch);

}  // namespace sinew::runtime

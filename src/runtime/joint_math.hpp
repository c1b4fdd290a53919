#pragma once

#include "sinew/runtime/math.hpp"
#include "sinew/runtime/skinning.hpp"

/// Maths on one joint that is not public.
namespace sinew::runtime {

/// The rotation of a transform, with the half turn that negative scales make. What those may leave
/// is a reflection through the origin, which commutes with every rotation. So a product of these
/// down a chain is a node's rotation in model space, where scales are uniform but for their signs.
inline Float4 unscaled_rotation(const Transform& local) {
    const bool x = local.scale.x < 0;
    const bool y = local.scale.y < 0;
    const bool z = local.scale.z < 0;
    if (x == y && y == z) return local.rotation;
    return product(local.rotation,
                   {y == z ? 1.0F : 0.0F, x == z ? 1.0F : 0.0F, x == y ? 1.0F : 0.0F, 0});
}

/// The reverse, given the parent's rotation in model space.
inline void set_model_rotation(Transform& local, const Float4& of_parent, const Float4& rotation) {
    local.rotation = product(conjugate(of_parent), rotation);
    local.rotation = unscaled_rotation(local);  // A half turn undoes itself.
}

/// The inverse transpose of the 3 by 3 part, scaled so that its columns' lengths total 1. It exists
/// for a singular matrix too.
Matrix normal_matrix(const Matrix& matrix);

/// A dual quaternion holds only a rigid motion, so what is left over acts before it.
void split_matrix(const Matrix& matrix, DualQuaternion& motion, Matrix& stretch);

}  // namespace sinew::runtime

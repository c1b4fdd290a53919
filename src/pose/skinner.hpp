#pragma once

#include <span>
#include <vector>

#include "sinew/pose/pose.hpp"

namespace sinew {

/// Blends a skin's joints, in one pose, into a matrix for each point.
class Skinner {
public:
    /// `node_world` places the points that have no weight.
    Skinner(const Skin& skin, std::span<const Mat4> world, const Mat4& node_world,
            Normals normals = Normals::compute);

    /// From the mesh's space to the world.
    [[nodiscard]] Mat4 matrix_of(std::size_t point) const;

    /// What turns the point's normals, but for their length. Only if they were asked for.
    [[nodiscard]] Mat3 normal_matrix_of(std::size_t point) const;

private:
    /// A dual quaternion holds only a rigid motion, so what is left over is applied before it.
    struct SplitMatrix {
        Mat3 stretch{0.0};
        Quat real{0.0, 0.0, 0.0, 0.0};
        Quat dual{0.0, 0.0, 0.0, 0.0};
    };

    [[nodiscard]] Mat4 blend_linear(std::span<const Influence> influences, double total) const;
    [[nodiscard]] Mat4 blend_dual(std::span<const Influence> influences, double total) const;

    const Skin& skin_;
    Mat4 node_world_;
    std::vector<Mat4> matrices_;
    std::vector<Mat3> normal_matrices_;
    std::vector<SplitMatrix> split_;
};

}  // namespace sinew

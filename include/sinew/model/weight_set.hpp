#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sinew/model/mesh.hpp"

namespace sinew {

/// One joint's weights as a picture over a mesh's first UV set.
struct WeightMap {
    std::size_t width = 0;
    std::size_t height = 0;
    /// 65,535 is a weight of 1. Row by row, starting at v = 0.
    std::vector<std::uint16_t> texels;
};

/// The weights of one skin without its character: by joint name, and for point numbers or as
/// pictures. `load` applies those of a later input to the first.
struct WeightSet {
    std::string mesh;                 ///< The name of the mesh or its node, if the file has it.
    std::string skin;                 ///< The name of the skin, likewise.
    std::vector<std::string> joints;  ///< Names, or paths such as `root|hips`.

    /// One row for each point, as stored, indexing `joints`. Empty if there are `maps`.
    Rows<Influence> weights;
    /// One for each joint, or none.
    std::vector<WeightMap> maps;
    /// For each point, where the file has them: in metres, on the file's own axes.
    std::vector<Vec3> positions;

    std::optional<SkinningMethod> method;       ///< If the file has it.
    std::vector<double> dual_quaternion_share;  ///< As in `Skin`.
};

}  // namespace sinew

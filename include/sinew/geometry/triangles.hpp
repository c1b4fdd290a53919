#pragma once

#include <array>
#include <vector>

#include "sinew/model/mesh.hpp"

/// From polygons and corners to what a GPU draws. These need a valid mesh and throw no `Error`.
namespace sinew {

struct Triangle {
    std::array<Index, 3> corners{};  ///< Corners of the mesh, wound as their face is.
    Index face = 0;
};

/// Cuts each face of n corners, convex or not, into n - 2 triangles, in the order of the faces.
[[nodiscard]] std::vector<Triangle> triangulate(const Mesh& mesh);

/// A *vertex* stands for the corners that share a point and agree in normal, tangent, UVs and
/// colours. A point on a seam has several.
struct Vertices {
    std::vector<Index> first_corner;  ///< For each vertex, a corner that has its attributes.
    std::vector<Index> of_corner;     ///< For each corner, its vertex.
};

/// Vertices come in the order of their points. A point that no face uses has none.
[[nodiscard]] Vertices split_at_seams(const Mesh& mesh);

}  // namespace sinew

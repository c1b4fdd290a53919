#pragma once

#include <span>
#include <vector>

#include "sinew/model/basics.hpp"

namespace sinew::gltf {

/// The indices of one primitive.
struct TriangleList {
    std::vector<Index> indices;
    bool keeps_order = false;  ///< As transparent triangles must, since their order shows.
};

struct VertexOrder {
    std::vector<Index> sources;             ///< For each new vertex, the old one.
    std::vector<std::vector<Index>> lists;  ///< Of new vertices.
};

/// Orders in which neighbouring vertices are alike, as the codecs expect. Which is smallest depends
/// on how many seams the mesh has. `points` gives each vertex the first that has its position.
std::vector<VertexOrder> candidate_orders(std::span<const TriangleList> lists,
                                          std::span<const Index> points);

}  // namespace sinew::gltf

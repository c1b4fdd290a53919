#pragma once

#include "sinew/runtime/basics.hpp"

/// A mesh as it lies in a `.sinew`. Its vertex and index arrays can go to a GPU as they are.
namespace sinew::runtime {

enum class SkinningMethod : std::uint32_t { linear, dual_quaternion, blended };

/// One entry of a mesh's palette.
struct Joint {
    Matrix inverse_bind;  ///< From the mesh's space to the joint's, as they were bound.
    /// `no_index` stands for the node that the mesh is placed on. That entry comes last, if it is
    /// there, and carries the vertices that have no weights: all, for a mesh with no skin.
    std::uint32_t node;
    std::uint32_t source_number;  ///< The number that the source gave this influence.
};

/// Four of a vertex's influences.
struct Influences {
    std::uint16_t joints[4];  ///< Into the palette.
    float weights[4];
};

/// The CPU skins a *block* of this many vertices at once. The last may have fewer.
inline constexpr std::uint32_t block_size = 16;

/// One joint's weight on each vertex of a block.
struct BlockWeights {
    float weights[block_size];
};

/// Triangles of one material.
struct Part {
    std::uint32_t material;  ///< Or `no_index`.
    std::uint32_t first_index;
    std::uint32_t index_count;
};

struct UvSet {
    Text name;
    Array<Float2> uvs;  ///< For each vertex, from `Space::uv_origin`.
};

struct ColorSet {
    Text name;
    Array<Float4> colors;  ///< RGBA, for each vertex.
};

/// How far some vertices move when their morph's weight is `full_weight`.
struct MorphShape {
    float full_weight;
    Array<std::uint32_t> vertices;  ///< Ascending.
    Array<Float3> offsets;          ///< One for each of `vertices`.
    Array<Float3> normal_offsets;   ///< Likewise, or none.
};

struct Morph {
    Text name;
    /// At least one, by ascending `full_weight`, which is never 0. Several are in-betweens.
    Array<MorphShape> shapes;
};

struct Mesh {
    Text name;
    Array<Float3> positions;  ///< For each vertex, in the mesh's space.
    Array<Float3> normals;    ///< For each vertex, or none.
    Array<Float4> tangents;   ///< Likewise. The bitangent is `w * cross(normal, tangent)`.
    Array<UvSet> uv_sets;
    Array<ColorSet> color_sets;
    /// For each vertex, the number of its point in the source. Every point has a vertex.
    Array<std::uint32_t> points;

    Array<std::uint32_t> indices;  ///< Three for each triangle, counter-clockwise.
    Array<Part> parts;             ///< They cover `indices` in order.

    Text skin_name;
    SkinningMethod method;
    Array<Joint> joints;  ///< The palette. It is never empty.
    /// For each vertex, its four largest; then for each vertex its next four, and so on. The
    /// weights of a vertex total 1.
    Array<Influences> influences;
    /// For the blended method, one for each vertex: 0 is linear and 1 is dual quaternion.
    Array<float> dual_quaternion_share;

    /// The same weights by blocks, in files from earlier releases. Otherwise these are empty: a
    /// `Skinner` makes its own from `influences`.
    Array<std::uint32_t> block_ends;    ///< For each block, where its `block_joints` end.
    Array<std::uint16_t> block_joints;  ///< Into the palette: one or more for each block.
    Array<BlockWeights> block_weights;  ///< One for each of `block_joints`.

    Array<Morph> morphs;
    std::uint32_t first_morph;  ///< Where the weights of `morphs` start among those of a pose.
};

}  // namespace sinew::runtime

#pragma once

#include <memory>
#include <optional>
#include <ranges>
#include <vector>

#include "sinew/runtime/asset.hpp"

/// From matrices to a surface in model space. A function that is given too short a span returns
/// false and writes nothing.
namespace sinew::runtime {

/// For each entry of the mesh's palette, the matrix from the mesh's space to the model's: what a
/// vertex shader needs. `model` is from `local_to_model`, and `node` is the instance's.
bool skinning_matrices(const Mesh& mesh, std::span<const Matrix> model, std::uint32_t node,
                       std::span<Matrix> palette);

/// Room for one attribute of every vertex of a mesh. An empty one is not computed.
template <class Item>
struct Stream {
    Stream() = default;

    /// Items end to end, such as a `std::vector` or a `std::span`.
    template <std::ranges::contiguous_range Items>
    Stream(Items& items) : first(std::ranges::data(items)), count(std::ranges::size(items)) {}

    /// One field of an array of structs: `{&vertices[0].normal, vertices.size(), sizeof(Vertex)}`.
    Stream(Item* first_item, std::size_t item_count, std::size_t bytes_apart = sizeof(Item))
        : first(first_item), count(item_count), stride(bytes_apart) {}

    Item* first = nullptr;
    std::size_t count = 0;
    std::size_t stride = sizeof(Item);  ///< In bytes, and no less than an item.
};

/// Indexed as the mesh's own arrays are. It is only written, so it may be a mapped GPU buffer.
struct SkinOutput {
    Stream<Float3> positions{};
    Stream<Float3> normals{};   ///< Of unit length. The mesh must have them.
    Stream<Float4> tangents{};  ///< Likewise. `w` changes sign where the vertex is mirrored.
};

/// Ranges that start on a multiple of `block_size` are a little quicker.
struct VertexRange {
    std::uint32_t first = 0;
    std::uint32_t count = no_index;  ///< It stops at the end of the mesh.
};

/// A rotation `real`, then a translation of `2 * dual * conjugate(real)`.
struct DualQuaternion {
    Float4 real{0, 0, 0, 1};
    Float4 dual{0, 0, 0, 0};
};

/// Morphs and skins one mesh on the CPU, with the widest SIMD that the processor has. It allocates
/// when it is made or copied, and never otherwise. The asset must outlive it. Copies share its
/// layout of the weights, so for a crowd make one and copy it.
class Skinner {
public:
    struct Blocks;

    /// Starts with the mesh as it was bound. `method` replaces the mesh's own; asking for `blended`
    /// of a mesh with no shares gives linear skinning.
    explicit Skinner(const Mesh& mesh, std::optional<SkinningMethod> method = {});

    /// Takes the matrices from `local_to_model`, the instance's node, and all the morph weights of
    /// the pose. With no weights, no morph shows.
    bool pose(std::span<const Matrix> model, std::uint32_t node,
              std::span<const float> morph_weights = {});

    /// The same from skinning matrices of one's own, one for each entry of the palette.
    bool pose_palette(std::span<const Matrix> palette, std::span<const float> morph_weights = {});

    /// Writes the vertices of `range` and no other byte, so threads can share one skinner and one
    /// output, each with a range of its own. The result does not depend on the ranges.
    bool skin(const SkinOutput& output, VertexRange range = {}) const;  // NOLINT(*-nodiscard)

    /// The pose, for each entry of the palette.
    [[nodiscard]] std::span<const Matrix> matrices() const { return matrices_; }
    /// Their rigid parts. Empty for linear skinning.
    [[nodiscard]] std::span<const DualQuaternion> dual_quaternions() const { return motions_; }

private:
    struct ShownShape {
        const MorphShape* shape = nullptr;
        float amount = 0;
    };

    [[nodiscard]] bool fits(std::span<const float> morph_weights) const;
    void prepare(std::span<const float> morph_weights);
    void show_morph(const Morph& morph, float weight);

    const Mesh* mesh_;
    std::shared_ptr<const Blocks> blocks_;
    SkinningMethod method_;
    std::vector<Matrix> matrices_;
    /// Whether the joints differ in scale, or scale unevenly. If not, `matrices_` turns normals.
    bool needs_normal_matrices_ = false;
    std::vector<Matrix> normal_matrices_;
    std::vector<DualQuaternion> motions_;
    std::vector<Matrix> stretches_;  ///< What acts before each of `motions_`.
    std::vector<ShownShape> shapes_;
    std::size_t shape_count_ = 0;
};

}  // namespace sinew::runtime

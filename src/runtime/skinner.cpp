#include <algorithm>
#include <cstring>

#include "runtime/joint_math.hpp"
#include "runtime/skin_kernels.hpp"

namespace sinew::runtime {
namespace {

/// Vertices that a kernel cannot take where they lie pass through the stack, this many at a time:
/// those that are morphed, strided, or in a block that the range cuts.
constexpr std::uint32_t chunk_size = 16 * block_size;

std::uint32_t block_start(std::uint32_t vertex) {
    return vertex / block_size * block_size;
}

template <class Item>
struct Chunk {
    /// Takes vertices `first` to `end`, and fills up their last block.
    Passage<Item> fill(const Array<Item>& rest, std::uint32_t first, std::uint32_t end) {
        Item* const spare = std::copy(rest.begin() + first, rest.begin() + end, items);
        std::fill_n(spare, block_start(end + block_size - 1) - end, Item{});
        first_vertex = first;
        return {items, items};
    }

    void write(const Stream<Item>& stream, std::uint32_t first, std::uint32_t end) const {
        const Item* from = items + (first - first_vertex);
        auto* to = reinterpret_cast<std::byte*>(stream.first) + first * stream.stride;
        if (stream.stride == sizeof(Item)) {
            std::memcpy(to, from, (end - first) * sizeof(Item));
            return;
        }
        for (std::size_t at = 0; at < end - first; ++at)
            std::memcpy(to + at * stream.stride, from + at, sizeof(Item));
    }

    alignas(64) Item items[chunk_size];
    std::uint32_t first_vertex;
};

template <class Item>
bool has_room(const Stream<Item>& stream, const Array<Item>& rest, std::uint32_t end) {
    return stream.count == 0 ||
           (stream.count >= end && rest.size() >= end && stream.stride >= sizeof(Item));
}

template <class Item>
bool is_packed(const Stream<Item>& stream) {
    return stream.count == 0 || stream.stride == sizeof(Item);
}

template <class Item>
Passage<Item> passage(const Array<Item>& rest, const Stream<Item>& stream, std::uint32_t first) {
    if (stream.count == 0) return {};
    return {rest.data() + first, stream.first + first};
}

void add_shape(const MorphShape& shape, float amount, std::uint32_t end, const BlockRun& run) {
    const auto first = static_cast<std::uint32_t>(run.first_block * block_size);
    const std::uint32_t* from = std::ranges::lower_bound(shape.vertices, first);
    const std::span vertices(from, std::lower_bound(from, shape.vertices.end(), end));
    const auto skipped = from - shape.vertices.begin();
    if (vertices.empty()) return;
    if (run.positions.to != nullptr)
        add_offsets(vertices, shape.offsets.data() + skipped, amount, first, run.positions.to);
    if (run.normals.to != nullptr && !shape.normal_offsets.empty())
        add_offsets(vertices, shape.normal_offsets.data() + skipped, amount, first, run.normals.to);
}

/// The blocks of vertices `wanted` to `end` fit in one chunk.
template <class Shapes>
void skin_chunk(const Mesh& mesh, const PosedPalette& palette, const Shapes& shapes,
                const SkinOutput& output, std::uint32_t wanted, std::uint32_t end) {
    const std::uint32_t first = block_start(wanted);
    Chunk<Float3> positions;
    Chunk<Float3> normals;
    Chunk<Float4> tangents;
    Chunk<float> shares;
    BlockRun run{first / block_size, (end - first + block_size - 1) / block_size};
    if (output.positions.count != 0) run.positions = positions.fill(mesh.positions, first, end);
    if (output.normals.count != 0) run.normals = normals.fill(mesh.normals, first, end);
    if (output.tangents.count != 0) run.tangents = tangents.fill(mesh.tangents, first, end);
    if (palette.method == SkinningMethod::blended)
        run.shares = shares.fill(mesh.dual_quaternion_share, first, end).from;
    for (const auto& [shape, amount] : shapes) add_shape(*shape, amount, end, run);

    skin_blocks(palette, run);

    if (output.positions.count != 0) positions.write(output.positions, wanted, end);
    if (output.normals.count != 0) normals.write(output.normals, wanted, end);
    if (output.tangents.count != 0) tangents.write(output.tangents, wanted, end);
}

/// Both ends are between blocks.
void skin_in_place(const Mesh& mesh, const PosedPalette& palette, const SkinOutput& output,
                   std::uint32_t first, std::uint32_t end) {
    const bool has_shares = palette.method == SkinningMethod::blended;
    skin_blocks(palette, {first / block_size, (end - first) / block_size,
                          passage(mesh.positions, output.positions, first),
                          passage(mesh.normals, output.normals, first),
                          passage(mesh.tangents, output.tangents, first),
                          has_shares ? mesh.dual_quaternion_share.data() + first : nullptr});
}

}  // namespace

Skinner::Skinner(const Mesh& mesh, std::optional<SkinningMethod> method)
    : mesh_(&mesh),
      blocks_(std::make_shared<const Blocks>(mesh)),
      method_(method.value_or(mesh.method)),
      matrices_(mesh.joints.size(), identity_matrix),
      shapes_(2 * mesh.morphs.size()) {
    if (method_ == SkinningMethod::blended && mesh.dual_quaternion_share.empty())
        method_ = SkinningMethod::linear;
    if (method_ == SkinningMethod::linear) {
        normal_matrices_ = matrices_;
    } else {
        stretches_ = matrices_;
        motions_.resize(matrices_.size());
    }
}

bool Skinner::pose(std::span<const Matrix> model, std::uint32_t node,
                   std::span<const float> morph_weights) {
    if (!fits(morph_weights) || !skinning_matrices(*mesh_, model, node, matrices_)) return false;
    prepare(morph_weights);
    return true;
}

bool Skinner::pose_palette(std::span<const Matrix> palette, std::span<const float> morph_weights) {
    if (!fits(morph_weights) || palette.size() < matrices_.size()) return false;
    std::memmove(matrices_.data(), palette.data(), matrices_.size() * sizeof(Matrix));
    prepare(morph_weights);
    return true;
}

bool Skinner::fits(std::span<const float> morph_weights) const {
    return morph_weights.empty() ||
           morph_weights.size() >= mesh_->first_morph + mesh_->morphs.size();
}

void Skinner::prepare(std::span<const float> morph_weights) {
    needs_normal_matrices_ = method_ == SkinningMethod::linear && !mesh_->normals.empty() &&
                             !are_alike_in_scale(matrices_);
    if (needs_normal_matrices_)
        std::ranges::transform(matrices_, normal_matrices_.begin(), normal_matrix);
    for (std::size_t joint = 0; joint < motions_.size(); ++joint)
        split_matrix(matrices_[joint], motions_[joint], stretches_[joint]);

    shape_count_ = 0;
    if (morph_weights.empty()) return;
    for (std::size_t morph = 0; morph < mesh_->morphs.size(); ++morph)
        show_morph(mesh_->morphs[morph], morph_weights[mesh_->first_morph + morph]);
}

// The stops are the shapes' full weights and, at 0, the mesh itself. The weight fades between the
// two stops round it, and past the ends it goes on in a straight line.
void Skinner::show_morph(const Morph& morph, float weight) {
    if (weight == 0) return;
    const auto& shapes = morph.shapes;
    const auto rest = static_cast<std::size_t>(
        std::ranges::lower_bound(shapes, 0.0F, {}, &MorphShape::full_weight) - shapes.begin());
    const auto shape_at = [&](std::size_t stop) {
        return stop == rest ? nullptr : &shapes[stop < rest ? stop : stop - 1];
    };
    const auto weight_at = [&](std::size_t stop) {
        return stop == rest ? 0 : shape_at(stop)->full_weight;
    };
    std::size_t to = 1;
    while (to < shapes.size() && weight_at(to) <= weight) ++to;
    const float share = (weight - weight_at(to - 1)) / (weight_at(to) - weight_at(to - 1));
    for (const ShownShape shown :
         {ShownShape{shape_at(to - 1), 1 - share}, {shape_at(to), share}}) {
        if (shown.shape != nullptr && shown.amount != 0) shapes_[shape_count_++] = shown;
    }
}

bool Skinner::skin(const SkinOutput& output, VertexRange range) const {
    const Mesh& mesh = *mesh_;
    const std::uint32_t first = std::min(range.first, mesh.positions.count);
    const std::uint32_t end = first + std::min(range.count, mesh.positions.count - first);
    if (!has_room(output.positions, mesh.positions, end) ||
        !has_room(output.normals, mesh.normals, end) ||
        !has_room(output.tangents, mesh.tangents, end)) {
        return false;
    }

    const PosedPalette palette{
        blocks_.get(),    method_,
        matrices_.data(), needs_normal_matrices_ ? normal_matrices_.data() : nullptr,
        motions_.data(),  stretches_.data()};
    const bool is_direct = shape_count_ == 0 && is_packed(output.positions) &&
                           is_packed(output.normals) && is_packed(output.tangents);
    for (std::uint32_t at = first; at < end;) {
        std::uint32_t next = block_start(end);
        if (is_direct && at == block_start(at) && at < next) {
            skin_in_place(mesh, palette, output, at, next);
        } else {
            next = std::min(end, block_start(at) + (is_direct ? block_size : chunk_size));
            skin_chunk(mesh, palette, std::span(shapes_.data(), shape_count_), output, at, next);
        }
        at = next;
    }
    return true;
}

}  // namespace sinew::runtime

#include "pack/compress.hpp"

#include <cstring>
#include <map>

#include "runtime/mesh_codec.hpp"
#include "runtime/sections.hpp"

namespace sinew::pack {
namespace {

using runtime::Attribute;
using Chunk = runtime::CompressedFile::Chunk;

std::int32_t in_steps(double value, double step) {
    const double steps = std::round(value / step);
    return std::isnan(steps) ? 0 : static_cast<std::int32_t>(std::clamp(steps, -0x1p30, 0x1p30));
}

/// Rounds the running total, so that a vertex's weights still total one.
std::vector<std::int32_t> influence_numbers(const runtime::Mesh& mesh, double step) {
    std::vector<std::int32_t> numbers;
    std::vector<double> totals(mesh.positions.size());
    for (std::size_t at = 0; at < mesh.influences.size(); ++at) {
        double& total = totals[at % totals.size()];
        std::array<std::int32_t, 8> record{};
        for (std::size_t slot = 0; slot < 4; ++slot) {
            const std::int32_t before = in_steps(total, step);
            total += mesh.influences[at].weights[slot];
            record[4 + slot] = in_steps(total, step) - before;
            record[slot] = record[4 + slot] != 0 ? mesh.influences[at].joints[slot] : 0;
        }
        numbers.insert(numbers.end(), record.begin(), record.end());
    }
    return numbers;
}

class AssetCompressor {
public:
    explicit AssetCompressor(const runtime::Asset& asset)
        : file_(reinterpret_cast<const std::uint8_t*>(&asset), asset.file_size) {}

    void add_mesh(const runtime::Mesh& mesh, const MeshSteps& steps) {
        if (mesh.positions.empty()) return;
        std::vector<std::uint32_t> indices(mesh.indices.begin(), mesh.indices.end());
        std::vector<std::uint32_t> points(mesh.points.begin(), mesh.points.end());
        start(Chunk::connectivity);
        claim(mesh.indices.span());
        claim(mesh.points.span());
        meshes_.code_connectivity(indices, points);

        add_floats(Attribute::position, mesh.positions, steps.position);
        add_floats(Attribute::normal, mesh.normals, steps.normal);
        add_floats(Attribute::tangent, mesh.tangents, steps.normal);
        for (const runtime::UvSet& set : mesh.uv_sets) add_floats(Attribute::uv, set.uvs, steps.uv);
        for (const runtime::ColorSet& set : mesh.color_sets)
            add_floats(Attribute::color, set.colors, steps.color);
        std::vector<std::int32_t> influences = influence_numbers(mesh, steps.weight);
        for (std::size_t first = 0; first < mesh.influences.size(); first += points.size()) {
            add_numbers(Attribute::influences, mesh.influences.span().subspan(first, points.size()),
                        std::span(influences).subspan(8 * first, 8 * points.size()),
                        static_cast<float>(steps.weight));
        }
        for (const runtime::Morph& morph : mesh.morphs) {
            for (const runtime::MorphShape& shape : morph.shapes) {
                std::vector<std::int32_t> vertices(shape.vertices.begin(), shape.vertices.end());
                add_numbers(Attribute::morph_vertex, shape.vertices.span(), vertices, 1);
                add_floats(Attribute::morph_offset, shape.offsets, steps.morph_offset);
                add_floats(Attribute::morph_offset, shape.normal_offsets, steps.normal);
            }
        }
    }

    /// For bytes that are compressed already.
    void store(std::span<const std::uint8_t> bytes) {
        if (bytes.empty()) return;
        start(Chunk::stored_bytes);
        claim(bytes);
        stored_.insert(stored_.end(), bytes.begin(), bytes.end());
    }

    /// Codes all that no chunk has yet.
    CompressedStreams finish() {
        std::map<std::size_t, std::size_t> claimed = claimed_;
        claimed[file_.size()] = file_.size();
        std::size_t place = 0;
        for (const auto& [first, end] : claimed) {
            const auto gap = file_.subspan(place, first - place);
            if (std::ranges::count(gap, 0) < std::ssize(gap)) {
                start(Chunk::coded_bytes);
                claim(gap);
                Bytes copy(gap.begin(), gap.end());
                bytes_.code(encoder_, copy, place);
            }
            place = end;
        }
        start(Chunk::end);
        return {encoder_.finish(), std::move(stored_)};
    }

private:
    void number(std::size_t model, std::size_t value) {
        numbers_[model].code(encoder_, static_cast<std::uint32_t>(value));
    }
    void start(Chunk kind) { number(0, static_cast<std::size_t>(kind)); }

    template <class Item>
    void claim(std::span<const Item> items) {
        const auto place = static_cast<std::size_t>(
            reinterpret_cast<const std::uint8_t*>(items.data()) - file_.data());
        number(1, place - last_end_);
        number(2, items.size());
        last_end_ = place + items.size_bytes();
        if (!items.empty()) claimed_[place] = last_end_;
    }

    template <class Item>
    void add_numbers(Attribute attribute, std::span<const Item> items,
                     std::span<std::int32_t> numbers, float step) {
        if (items.empty()) return;
        start(Chunk::attribute);
        number(3, static_cast<std::size_t>(attribute));
        number(4, std::bit_cast<std::uint32_t>(step));
        claim(items);
        meshes_.code_attribute(attribute, numbers, step);
    }

    template <class Item>
    void add_floats(Attribute attribute, const runtime::Array<Item>& items, double wanted) {
        const std::span values(reinterpret_cast<const float*>(items.data()),
                               items.size_bytes() / sizeof(float));
        // A step is a float, and no finer than the numbers can count.
        double step = std::clamp(wanted, 1e-30, 1e30);
        for (const float value : values) step = std::max(step, std::abs(value) * 0x1p-26);
        std::vector<std::int32_t> numbers;
        for (const float value : values)
            numbers.push_back(in_steps(value, static_cast<float>(step)));
        add_numbers(attribute, items.span(), numbers, static_cast<float>(step));
    }

    std::span<const std::uint8_t> file_;
    std::map<std::size_t, std::size_t> claimed_;  ///< From the first byte of each range to its end.
    std::size_t last_end_ = 0;
    Bytes stored_;
    runtime::RangeEncoder encoder_;
    std::array<runtime::NumberModel, 5> numbers_;
    runtime::ByteModel bytes_;
    runtime::MeshCodec<runtime::RangeEncoder> meshes_{encoder_};
};

}  // namespace

CompressedStreams compress_asset(const runtime::Asset& asset, std::span<const MeshSteps> steps) {
    AssetCompressor compressor(asset);
    for (std::size_t mesh = 0; mesh < asset.meshes.size(); ++mesh)
        compressor.add_mesh(asset.meshes[mesh], steps[mesh]);
    // A level takes its full mesh's steps.
    const std::span levels = runtime::find_section<runtime::MeshLevels>(asset);
    for (std::size_t mesh = 0; mesh < levels.size(); ++mesh) {
        for (const runtime::LevelOfDetail& level : levels[mesh].levels)
            compressor.add_mesh(level.mesh, steps[mesh]);
    }
    for (const runtime::Clip& clip : asset.clips) compressor.store(clip.keys.span());
    for (const runtime::Image& image : asset.images) compressor.store(image.bytes.span());
    return compressor.finish();
}

}  // namespace sinew::pack

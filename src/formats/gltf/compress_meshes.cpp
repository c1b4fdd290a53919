#include <algorithm>
#include <utility>

#include "formats/gltf/filters.hpp"
#include "formats/gltf/streams.hpp"
#include "formats/gltf/vertex_order.hpp"
#include "io/bytes.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

/// A morph rotates a normal in steps of about a quarter of a degree.
constexpr int normal_offset_exponent = -8;

/// `firsts` gives each vertex the first of its group, or is empty for one group of all. Vertices
/// stay in a group only if they are equal in `column`.
void split_groups(std::vector<Index>& firsts, const Column& column) {
    firsts.resize(column.count());
    const auto agrees = [&](Index a, Index b) {
        return std::ranges::equal(column.element(a), column.element(b));
    };
    std::vector<Index> leaving;
    for (Index vertex = 0; vertex < firsts.size(); ++vertex) {
        if (!agrees(vertex, firsts[vertex])) leaving.push_back(vertex);
    }
    std::ranges::stable_sort(leaving, {}, [&](Index vertex) {
        return std::pair(firsts[vertex], as_text(column.element(vertex)));
    });
    Index group = no_index;
    Index first = no_index;
    for (const Index vertex : leaving) {
        if (std::exchange(group, firsts[vertex]) != firsts[vertex] || !agrees(vertex, first))
            first = vertex;
        firsts[vertex] = first;
    }
}

/// Compresses the primitives that share one list of vertices.
class VertexCompressor {
public:
    VertexCompressor(const Asset& plain, std::span<json* const> primitives, int uv_exponent)
        : plain_(plain), primitives_(primitives), uv_exponent_(uv_exponent) {
        for (json* primitive : primitives) {
            add_references((*primitive)["attributes"], false);
            if (!primitive->contains("targets")) continue;
            for (json& target : (*primitive)["targets"]) add_references(target, true);
        }
        for (const auto& [accessor, attribute] : attributes_) {
            if (!attribute.name.starts_with("WEIGHTS_")) continue;
            const auto is_short = [](double weight) {
                return std::abs(std::remainder(weight * largest_of(Component::uint16), 1)) < 0.005;
            };
            has_short_weights_ =
                has_short_weights_ &&
                std::ranges::all_of(Column::of(plain, accessor).floats(), is_short);
        }
    }

    void add_to(Streams& streams, Asset& packed) {
        const VertexOrder order = best_order();
        for (std::size_t at = 0; at < primitives_.size(); ++at) {
            (*primitives_[at])["indices"] =
                streams.add(Column::of_indices(order.lists[at]), Use::indices);
        }
        for (const auto& [accessor, attribute] : attributes_) {
            const auto& [name, is_target, references] = attribute;
            Column column = quantized(accessor, attribute).picked(order.sources);
            if (name == "POSITION") column.set_bounds();
            if (name == "POSITION" && !is_target) column.set_floats(column.floats());
            if (column.filter == "OCTAHEDRAL") packed.use_extension(quantization_extension, true);
            const Index added = is_target ? streams.add_offsets(std::move(column))
                                          : streams.add(std::move(column), Use::attribute);
            for (json* reference : references) *reference = added;
        }
    }

private:
    struct Attribute {
        std::string name;
        bool is_target = false;
        std::vector<json*> references;
    };

    void add_references(json& attributes, bool is_target) {
        for (const auto& [name, accessor] : attributes.items()) {
            attributes_.try_emplace(accessor.get<Index>(), Attribute{name, is_target})
                .first->second.references.push_back(&accessor);
        }
    }

    /// Positions and targets stay plain floats.
    [[nodiscard]] Column quantized(Index accessor, const Attribute& attribute) const {
        Column column = Column::of(plain_, accessor);
        const std::string& name = attribute.name;
        if (attribute.is_target) {
            if (name != "NORMAL") return column;
            const std::vector<float> offsets = column.floats();
            column.bytes.clear();
            for (const float offset : offsets)
                append(column.bytes,
                       static_cast<float>(round_to_grid(offset, normal_offset_exponent)));
        } else if (name == "NORMAL" || name == "TANGENT") {
            column.to_octahedral();
        } else if (name.starts_with("TEXCOORD_")) {
            column.round_floats(uv_exponent_);
        } else if (name.starts_with("COLOR_")) {
            column.to_fractions(Component::uint8);
        } else if (name.starts_with("WEIGHTS_") && has_short_weights_) {
            column.to_fractions(Component::uint16);
        }
        return column;
    }

    [[nodiscard]] bool is_blended(const json& primitive) const {
        return primitive.contains("material") &&
               plain_.root["materials"][primitive["material"].get<Index>()].value(
                   "alphaMode", "") == word_for(AlphaMode::blend, alpha_mode_words);
    }

    /// It joins the vertices that rounding has made equal.
    [[nodiscard]] VertexOrder best_order() const {
        std::vector<Index> points;
        split_groups(points, Column::of(plain_, (*primitives_[0])["attributes"]["POSITION"]));
        std::vector<Index> welded = points;
        std::vector<Column> columns;
        for (const auto& [accessor, attribute] : attributes_) {
            Column column = quantized(accessor, attribute);
            split_groups(welded, column);
            if (attribute.is_target) continue;
            if (attribute.name == "POSITION") column.set_floats(column.floats());
            columns.push_back(std::move(column));
        }
        std::vector<TriangleList> lists;
        for (const json* primitive : primitives_) {
            const Column column = Column::of(plain_, (*primitive)["indices"]);
            lists.push_back({load_indices(column.bytes, column.stride), is_blended(*primitive)});
            for (Index& index : lists.back().indices) index = welded[index];
        }

        std::vector<VertexOrder> orders = candidate_orders(lists, points);
        std::vector<std::size_t> sizes;
        for (const VertexOrder& order : orders) {
            std::size_t& size = sizes.emplace_back();
            for (const Column& column : columns)
                size += compressed_size(column.picked(order.sources), Use::attribute);
            for (const std::vector<Index>& list : order.lists)
                size += compressed_size(Column::of_indices(list), Use::indices);
        }

        return std::move(orders[std::ranges::min_element(sizes) - sizes.begin()]);
    }

    const Asset& plain_;
    std::span<json* const> primitives_;
    int uv_exponent_;
    std::map<Index, Attribute> attributes_;  ///< By their plain accessors.
    bool has_short_weights_ = true;
};

}  // namespace

void compress_meshes(const Asset& plain, int uv_exponent, Streams& streams, Asset& packed) {
    if (!packed.root.contains("meshes")) return;
    std::map<Index, std::vector<json*>> by_positions;
    for (json& mesh : packed.root["meshes"]) {
        for (json& primitive : mesh["primitives"])
            by_positions[primitive["attributes"]["POSITION"]].push_back(&primitive);
    }
    for (const auto& [positions, primitives] : by_positions)
        VertexCompressor(plain, primitives, uv_exponent).add_to(streams, packed);
}

}  // namespace sinew::gltf

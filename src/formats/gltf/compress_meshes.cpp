#include <unordered_map>

#include <meshoptimizer.h>

#include "formats/gltf/filters.hpp"
#include "formats/gltf/streams.hpp"
#include "io/bytes.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

/// A morph turns a normal in steps of about a quarter of a degree.
constexpr int normal_offset_exponent = -8;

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
        const std::vector<Index> sources = add_indices(weld(), streams);
        for (const auto& [accessor, attribute] : attributes_) {
            const auto& [name, is_target, references] = attribute;
            Column column = quantized(accessor, attribute);
            Bytes ordered;
            for (const Index source : sources) append_bytes(ordered, column.element(source));
            column.bytes = std::move(ordered);

            if (name == "POSITION") column.set_bounds();
            if (name == "POSITION" && !is_target) column.set_floats(column.floats());
            if (column.filter == "OCTAHEDRAL") packed.use_extension(quantization_extension, true);
            // Sets of one kind share a stream.
            const std::string kind = name.substr(0, name.find('_', 1));
            const Index added = is_target ? streams.add_offsets(std::move(column), "target " + kind)
                                          : streams.add(std::move(column), kind, Use::attribute);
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

    /// For each vertex, the first that rounding has made equal to it.
    [[nodiscard]] std::vector<Index> weld() const {
        std::vector<Index> firsts;
        std::unordered_map<std::string, Index> seen;
        std::string key;
        for (const auto& [accessor, attribute] : attributes_) {
            const Column column = quantized(accessor, attribute);
            firsts.resize(column.count());
            seen.clear();
            for (Index vertex = 0; vertex < firsts.size(); ++vertex) {
                key = std::to_string(firsts[vertex]);
                key += as_text(column.element(vertex));
                firsts[vertex] = seen.try_emplace(key, vertex).first->second;
            }
        }
        return firsts;
    }

    [[nodiscard]] bool is_blended(const json& primitive) const {
        return primitive.contains("material") &&
               plain_.root["materials"][primitive["material"].get<Index>()].value(
                   "alphaMode", "") == word_for(AlphaMode::blend, alpha_mode_words);
    }

    /// Puts triangles in strips and vertices in order of use, which is what the codecs predict.
    /// Returns for each new vertex the old one.
    std::vector<Index> add_indices(std::span<const Index> welded, Streams& streams) const {
        std::vector<Index> sources;
        std::vector<Index> renumbered(welded.size(), no_index);
        for (json* primitive : primitives_) {
            Column column = Column::of(plain_, (*primitive)["indices"]);
            std::vector<Index> indices = load_indices(column.bytes, column.stride);
            for (Index& index : indices) index = welded[index];
            // The order of transparent triangles shows.
            if (!is_blended(*primitive)) {
                meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(),
                                                 welded.size());
            }
            for (Index& index : indices) {
                if (renumbered[index] == no_index) {
                    renumbered[index] = static_cast<Index>(sources.size());
                    sources.push_back(index);
                }
                index = renumbered[index];
            }
            // 0xFFFF is not an index: it restarts a strip.
            const Component type = sources.size() <= 0xFFFF ? Component::uint16 : Component::uint32;
            column.accessor["componentType"] = type;
            column.stride = size_of(type);
            column.bytes = integer_bytes(indices, type);
            (*primitive)["indices"] = streams.add(std::move(column), "indices", Use::indices);
        }
        return sources;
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

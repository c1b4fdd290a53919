#pragma once

#include <cmath>
#include <type_traits>
#include <utility>

#include "runtime/range_coder.hpp"
#include "sinew/runtime/basics.hpp"

/// How a compressed `.sinew` predicts a mesh. It works on whole numbers alone, so the encoder and
/// the decoder agree on every processor. What is decoded may be wrong, but is never out of bounds.
namespace sinew::runtime {

enum class Attribute : std::uint32_t {
    position,
    normal,
    tangent,
    uv,
    color,
    influences,  ///< Four joints, then four weights.
    morph_vertex,
    morph_offset,
};

inline constexpr std::array<std::uint32_t, 8> attribute_columns{3, 3, 4, 2, 4, 8, 1, 3};

/// In bytes, in the plain file.
inline std::size_t record_size(Attribute attribute) {
    return attribute == Attribute::influences
               ? 24
               : 4 * attribute_columns[static_cast<std::size_t>(attribute)];
}

/// Vertices before this one that foretell it.
struct VertexNeighbours {
    std::uint32_t first = no_index;  ///< On the edge from which it was reached, as `second` is.
    std::uint32_t second = no_index;
    std::uint32_t opposite = no_index;  ///< Across that edge.
    std::uint32_t twin = no_index;      ///< With the same point.
};

/// Numbers that mostly either come up for the first time, in order, or came up lately.
class IndexModel {
public:
    [[nodiscard]] std::uint32_t next() const { return next_; }
    void restart() {
        next_ = 0;
        recent_.fill(0);
    }

    template <class Coder>
    std::uint32_t code(Coder& coder, std::uint32_t index, std::size_t context) {
        constexpr std::uint32_t escape = 63;
        const auto place =
            static_cast<std::uint32_t>(std::ranges::find(recent_, index) - recent_.begin());
        const std::uint32_t symbol =
            symbols_[context][last_symbol_ == 0].code(coder, index == next_ ? 0 : place + 1);
        last_symbol_ = symbol;
        if (symbol == 0) index = next_++;
        if (symbol == escape) index = next_ - distances_.code(coder, next_ - index);
        if (symbol > 0 && symbol < escape) index = recent_[symbol - 1];
        touch(index);
        return index;
    }

    void touch(std::uint32_t index) {
        const auto place = std::find(recent_.begin(), recent_.end() - 1, index);
        std::copy_backward(recent_.begin(), place, place + 1);
        recent_[0] = index;
    }

private:
    std::uint32_t next_ = 0;
    std::uint32_t last_symbol_ = 0;
    std::array<std::uint32_t, 62> recent_{};
    std::array<std::array<SymbolModel<6>, 2>, 8> symbols_;
    NumberModel distances_;
};

/// Codes all the meshes of one file, and learns from each for the next.
template <class Coder>
class MeshCodec {
public:
    explicit MeshCodec(Coder& coder) : coder_(coder), residuals_(attribute_columns.size()) {}

    /// Starts a mesh. Triangles may come back with their corners rotated.
    void code_connectivity(std::span<std::uint32_t> indices, std::span<std::uint32_t> points) {
        neighbours_.assign(points.size(), {});
        open_edges_.clear();
        indices_.restart();
        for (std::size_t first = 0; first + 3 <= indices.size(); first += 3)
            code_triangle(indices.subspan(first).template first<3>());

        points_.restart();
        std::vector<std::uint32_t> last_vertices(points.size(), no_index);
        for (std::uint32_t vertex = 0; vertex < points.size(); ++vertex) {
            const bool is_reached = neighbours_[vertex].opposite != no_index;
            points[vertex] = points_.code(coder_, points[vertex], is_reached ? 0 : 1);
            if (points[vertex] < points.size())
                neighbours_[vertex].twin = std::exchange(last_vertices[points[vertex]], vertex);
        }
    }

    /// `values` has a record of the attribute's columns for each item. They count multiples of
    /// `step`.
    void code_attribute(Attribute attribute, std::span<std::int32_t> values, float step) {
        const auto one = static_cast<std::int64_t>(std::clamp(1.0 / step + 0.5, 0.0, 0x1p30));
        const std::uint32_t columns = attribute_columns[static_cast<std::size_t>(attribute)];
        auto& models = residuals_[static_cast<std::size_t>(attribute)];
        for (std::uint32_t item = 0; item < values.size() / columns; ++item) {
            const bool is_vertex = attribute < Attribute::morph_vertex && item < neighbours_.size();
            const VertexNeighbours around = is_vertex ? neighbours_[item] : VertexNeighbours();
            std::uint32_t last_width = around.opposite != no_index ? 0 : 1;
            for (std::uint32_t column = 0; column < columns; ++column) {
                std::int32_t& value = values[std::size_t{item} * columns + column];
                const auto guess = static_cast<std::uint32_t>(
                    predict(attribute, values, item, column, around, one));
                // Small differences of either sign become small numbers.
                const std::uint32_t gap = static_cast<std::uint32_t>(value) - guess;
                const std::uint32_t coded =
                    models[column][around.twin != no_index][last_width].code(
                        coder_, gap << 1U ^ (0 - (gap >> 31U)));
                value = static_cast<std::int32_t>(guess + (coded >> 1U ^ (0 - (coded & 1U))));
                last_width = std::min<std::uint32_t>(std::bit_width(coded), 9);
            }
        }
    }

private:
    /// An edge that has a triangle on one side only, as the other side would run along it.
    struct OpenEdge {
        std::uint32_t from, to, opposite;
    };
    static constexpr std::uint32_t most_open_edges = 31;

    /// The newest that the triangle has, whose ends then come first.
    std::uint32_t find_edge(std::span<std::uint32_t, 3> corners) const {
        for (std::uint32_t edge = 0; edge < open_edges_.size(); ++edge) {
            for (int turn = 0; turn < 3; ++turn) {
                if (corners[0] == open_edges_[edge].from && corners[1] == open_edges_[edge].to)
                    return edge;
                std::ranges::rotate(corners, corners.begin() + 1);
            }
        }
        return most_open_edges;
    }

    void code_triangle(std::span<std::uint32_t, 3> corners) {
        const std::uint32_t edge =
            edges_[std::min(last_edge_, 3U) + (last_edge_ == most_open_edges)].code(
                coder_, std::is_same_v<Coder, RangeEncoder> ? find_edge(corners) : 0);
        last_edge_ = edge;
        VertexNeighbours around;
        std::uint32_t corner = 0;
        if (edge < open_edges_.size()) {
            const auto [from, to, opposite] = open_edges_[edge];
            around = {corners[0] = from, corners[1] = to, opposite};
            // The third corner is most often at the far end of an edge beside this one.
            for (std::size_t other = open_edges_.size(); other-- > 0;) {
                if (open_edges_[other].from == to) indices_.touch(open_edges_[other].to);
            }
            for (std::size_t other = open_edges_.size(); other-- > 0;) {
                if (open_edges_[other].to == from) indices_.touch(open_edges_[other].from);
            }
            corner = 2;
        }
        for (const bool has_edge = corner == 2; corner < 3; ++corner) {
            const std::uint32_t next = indices_.next();
            corners[corner] =
                indices_.code(coder_, corners[corner], has_edge ? 3 + std::min(edge, 4U) : corner);
            if (corners[corner] == next && next < neighbours_.size()) neighbours_[next] = around;
            if (!has_edge) around.first = corners[corner];
        }
        for (std::size_t at = 0; at < 3; ++at) {
            const OpenEdge own{corners[(at + 1) % 3], corners[at], corners[(at + 2) % 3]};
            const auto closed = std::ranges::find_if(open_edges_, [&](const OpenEdge& other) {
                return other.from == own.to && other.to == own.from;
            });
            if (closed != open_edges_.end()) {
                open_edges_.erase(closed);
            } else {
                open_edges_.insert(open_edges_.begin(), own);
            }
        }
        while (open_edges_.size() > most_open_edges) open_edges_.pop_back();
    }

    static std::int64_t predict(Attribute attribute, std::span<const std::int32_t> values,
                                std::uint32_t item, std::uint32_t column,
                                const VertexNeighbours& around, std::int64_t one) {
        const std::size_t columns = attribute_columns[static_cast<std::size_t>(attribute)];
        const auto of = [&](std::uint32_t other, std::uint32_t part) -> std::int64_t {
            return values[other * columns + part];
        };
        const bool is_of_point =
            attribute == Attribute::position || attribute == Attribute::influences;
        if (is_of_point && around.twin < item) return of(around.twin, column);
        const std::uint32_t near = around.first < item ? around.first : item - 1;
        const std::int64_t plain = near < item ? of(near, column) : 0;

        if (attribute == Attribute::influences && column > 4) {  // Weights descend, and total 1.
            for (std::uint32_t part = 4; part < column; ++part) one -= of(item, part);
            return std::min(one, of(item, column - 1));
        }
        if ((attribute == Attribute::normal || attribute == Attribute::tangent) && column == 2) {
            const auto square = [](std::int64_t part) {
                return (part % 0x100000) * (part % 0x100000);
            };
            const std::int64_t rest = square(one) - square(of(item, 0)) - square(of(item, 1));
            // IEEE 754 fixes the result of a square root.
            const auto root = static_cast<std::int64_t>(
                std::sqrt(static_cast<double>(std::max<std::int64_t>(rest, 0))));
            return plain < 0 ? -root : root;
        }
        if (attribute == Attribute::influences ||
            std::max({around.first, around.second, around.opposite}) >= item)
            return plain;
        const std::int64_t sum = plain + of(around.second, column);
        const bool is_linear = attribute == Attribute::position || attribute == Attribute::uv;
        return is_linear ? sum - of(around.opposite, column)
                         : sum / 2;  // A parallelogram, or the mean.
    }

    Coder& coder_;
    std::vector<VertexNeighbours> neighbours_;
    std::vector<OpenEdge> open_edges_;  ///< The newest first.
    std::uint32_t last_edge_ = 0;
    std::array<SymbolModel<5>, 5> edges_;
    IndexModel indices_;
    IndexModel points_;
    /// By attribute, column, whether the vertex has a twin, and the size of the last residual.
    std::vector<std::array<std::array<std::array<NumberModel, 10>, 2>, 8>> residuals_;
};

/// What is not a mesh's is coded byte by byte.
class ByteModel {
public:
    template <class Coder>
    void code(Coder& coder, std::span<std::uint8_t> bytes, std::size_t place) {
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            // Most records are made of 32-bit words.
            const std::size_t before = at >= 1 ? bytes[at - 1] : 0;
            const std::size_t kind = before == 0 ? 0 : before >= 'A' && before <= 'z' ? 1 : 2;
            const std::size_t context =
                (place + at) % 4 + 4 * kind + (at >= 4 && bytes[at - 4] == 0 ? 12 : 0);
            bytes[at] = static_cast<std::uint8_t>(models_[context].code(coder, bytes[at]));
        }
    }

private:
    std::vector<SymbolModel<8>> models_ = std::vector<SymbolModel<8>>(24);
};

}  // namespace sinew::runtime

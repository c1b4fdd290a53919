#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/ext/quaternion_double.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

/// Everything in Sinew is in one space: right-handed, Y up, metres, seconds, column vectors
/// (in `a * b`, `b` acts first), with the UV origin at the bottom left of an image.
namespace sinew {

using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Quat = glm::dquat;
using Mat3 = glm::dmat3;
using Mat4 = glm::dmat4;

/// What only shades a surface is kept in single precision.
using Vec2f = glm::vec2;
using Vec3f = glm::vec3;
using Vec4f = glm::vec4;

using Index = std::uint32_t;
inline constexpr Index no_index = 0xFFFFFFFF;

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

/// Scales, then rotates, then translates.
struct Transform {
    Vec3 translation{0.0};
    Quat rotation{1.0, 0.0, 0.0, 0.0};  ///< Of unit length. GLM's constructor takes w first.
    Vec3 scale{1.0};

    [[nodiscard]] Mat4 matrix() const;

    /// The nearest transform to an affine matrix: exact unless the matrix has shear.
    /// A mirror becomes one negative scale.
    [[nodiscard]] static Transform from_matrix(const Mat4& matrix);
};

/// Lists of varying length, stored end to end: the corners of each face, the weights of each point.
template <class Item>
class Rows {
public:
    /// Takes over rows that already stand end to end. `ends` ascends to `items.size()`.
    [[nodiscard]] static Rows adopt(std::vector<Index> ends, std::vector<Item> items) {
        Rows rows;
        rows.ends_ = std::move(ends);
        rows.items_ = std::move(items);
        return rows;
    }

    [[nodiscard]] std::size_t size() const { return ends_.size(); }
    [[nodiscard]] bool empty() const { return ends_.empty(); }

    /// Where `row` begins in `items()`.
    [[nodiscard]] Index start(std::size_t row) const { return row == 0 ? 0 : ends_[row - 1]; }

    std::span<const Item> operator[](std::size_t row) const {
        return items().subspan(start(row), ends_[row] - start(row));
    }
    std::span<Item> operator[](std::size_t row) {
        return items().subspan(start(row), ends_[row] - start(row));
    }

    [[nodiscard]] std::span<const Item> items() const { return items_; }
    [[nodiscard]] std::span<Item> items() { return items_; }

    /// Appends a row, which must not be a view of this object.
    void push_back(std::span<const Item> row) {
        items_.insert(items_.end(), row.begin(), row.end());
        ends_.push_back(static_cast<Index>(items_.size()));
    }
    void push_back(std::initializer_list<Item> row) {
        push_back(std::span(row.begin(), row.size()));
    }

    void reserve(std::size_t rows, std::size_t total_items) {
        ends_.reserve(rows);
        items_.reserve(total_items);
    }

    bool operator==(const Rows&) const = default;

private:
    std::vector<Index> ends_;
    std::vector<Item> items_;
};

}  // namespace sinew

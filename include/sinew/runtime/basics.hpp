#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

/// What a game links. Nothing here throws or opens a file, and nothing allocates per frame.
/// Times are in seconds. Unless the file was written for another space, it is right-handed with
/// Y up, in metres.
namespace sinew::runtime {

inline constexpr std::uint32_t no_index = 0xFFFFFFFF;

struct Float2 {
    float x, y;
};

struct Float3 {
    float x, y, z;
};

struct Float4 {
    float x, y, z, w;
};

struct Box {
    Float3 low, high;
};

/// Column by column, for column vectors: the bytes of a `glm::mat4` or of GLSL's `mat4`.
struct Matrix {
    Float4 columns[4];
};

/// Scales, then rotates, then translates. The `w` of `translation` and `scale` means nothing.
struct Transform {
    Float4 translation{0, 0, 0, 0};
    Float4 rotation{0, 0, 0, 1};  ///< A unit quaternion.
    Float4 scale{1, 1, 1, 0};
};

/// Items that lie further on in the same file. It finds them from its own address, so neither it
/// nor a record that holds one can be copied: take a reference.
template <class Item>
struct Array {
    std::uint32_t offset;  ///< Bytes from this object to the first item.
    std::uint32_t count;

    Array() = default;
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;

    [[nodiscard]] const Item* data() const {
        return reinterpret_cast<const Item*>(reinterpret_cast<const char*>(this) + offset);
    }
    [[nodiscard]] std::size_t size() const { return count; }
    [[nodiscard]] std::size_t size_bytes() const { return count * sizeof(Item); }
    [[nodiscard]] bool empty() const { return count == 0; }
    [[nodiscard]] const Item* begin() const { return data(); }
    [[nodiscard]] const Item* end() const { return data() + count; }
    const Item& operator[](std::size_t index) const { return data()[index]; }
    [[nodiscard]] std::span<const Item> span() const { return {data(), count}; }
};

/// UTF-8, with no zero at the end.
struct Text : Array<char> {
    [[nodiscard]] std::string_view view() const { return {data(), count}; }
};

}  // namespace sinew::runtime

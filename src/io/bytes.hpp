#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>

#include "sinew/model/basics.hpp"

namespace sinew {

inline std::string_view as_text(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline ByteView as_bytes(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// A number at any alignment. The caller has checked that its bytes are there.
template <class Number>
Number load(const std::uint8_t* at, std::endian order = std::endian::little) {
    std::array<std::uint8_t, sizeof(Number)> raw{};
    std::memcpy(raw.data(), at, raw.size());
    if (order != std::endian::native) std::reverse(raw.begin(), raw.end());
    return std::bit_cast<Number>(raw);
}

/// Appends a number, little-endian.
template <class Number>
void append(Bytes& bytes, Number number) {
    static_assert(std::is_arithmetic_v<Number>);
    auto raw = std::bit_cast<std::array<std::uint8_t, sizeof(Number)>>(number);
    if constexpr (std::endian::native != std::endian::little) std::reverse(raw.begin(), raw.end());
    for (const std::uint8_t byte : raw) bytes.push_back(byte);
}

inline void append_bytes(Bytes& bytes, ByteView more) {
    const std::size_t size = bytes.size();
    bytes.resize(size + more.size());
    std::copy(more.begin(), more.end(), bytes.data() + size);
}

/// Reads forward through bytes, and throws `Error`, naming the offset, rather than pass their end.
/// Each `what` names the thing being read, for that message: "the bone count".
class ByteReader {
public:
    explicit ByteReader(ByteView bytes, std::endian order = std::endian::little)
        : bytes_(bytes), order_(order) {}

    [[nodiscard]] std::size_t offset() const { return offset_; }
    [[nodiscard]] std::size_t remaining() const { return bytes_.size() - offset_; }
    [[nodiscard]] std::endian order() const { return order_; }

    /// `count` items of `item_size` bytes; safe for any count that a file claims.
    ByteView take(std::uint64_t count, std::size_t item_size, std::string_view what) {
        if (item_size != 0 && count > remaining() / item_size) fail(count, item_size, what);
        const ByteView taken = bytes_.subspan(offset_, count * item_size);
        offset_ += taken.size();
        return taken;
    }

    template <class Number>
    Number read(std::string_view what) {
        return load<Number>(take(1, sizeof(Number), what).data(), order_);
    }

private:
    [[noreturn]] void fail(std::uint64_t count, std::size_t item_size, std::string_view what) const;

    ByteView bytes_;
    std::endian order_;
    std::size_t offset_ = 0;
};

/// Inflates a zlib stream. False unless it is sound and fills `out` exactly.
[[nodiscard]] bool inflate_zlib(ByteView compressed, std::span<std::uint8_t> out);

Bytes deflate_zlib(ByteView bytes);

std::uint32_t crc32(ByteView bytes);

}  // namespace sinew

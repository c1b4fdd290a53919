#include "runtime/checksum.hpp"

#include <array>
#include <cstring>

namespace sinew::runtime {
namespace {

constexpr std::size_t stride = 16;
using Tables = std::array<std::array<std::uint32_t, 256>, stride>;

/// `tables[n][byte]` is the remainder of `byte` with n zero bytes after it. The remainder of a run
/// of bytes is the exclusive-or of theirs, so no lookup waits for another.
constexpr Tables make_tables() {
    constexpr std::uint32_t polynomial = 0xEDB88320;
    Tables tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        std::uint32_t remainder = byte;
        for (int bit = 0; bit < 8; ++bit)
            remainder = (remainder >> 1U) ^ ((remainder & 1U) * polynomial);
        tables[0][byte] = remainder;
    }
    for (std::size_t zeros = 1; zeros < stride; ++zeros) {
        for (std::size_t byte = 0; byte < 256; ++byte) {
            const std::uint32_t shorter = tables[zeros - 1][byte];
            tables[zeros][byte] = (shorter >> 8U) ^ tables[0][shorter & 0xFFU];
        }
    }
    return tables;
}

constexpr Tables tables = make_tables();

/// The remainder of four bytes, lowest first, with `zeros` zero bytes after them.
std::uint32_t remainder_of(std::uint32_t word, std::size_t zeros) {
    return tables[zeros + 3][word & 0xFFU] ^ tables[zeros + 2][(word >> 8U) & 0xFFU] ^
           tables[zeros + 1][(word >> 16U) & 0xFFU] ^ tables[zeros][word >> 24U];
}

}  // namespace

std::uint32_t crc32(std::span<const std::uint8_t> bytes) {
    std::uint32_t remainder = 0xFFFFFFFF;
    for (; bytes.size() >= stride; bytes = bytes.subspan(stride)) {
        std::uint32_t words[stride / 4];
        std::memcpy(words, bytes.data(), stride);
        remainder = remainder_of(words[3], 0) ^ remainder_of(words[2], 4) ^
                    remainder_of(words[1], 8) ^ remainder_of(words[0] ^ remainder, 12);
    }
    for (const std::uint8_t byte : bytes)
        remainder = (remainder >> 8U) ^ tables[0][(remainder ^ byte) & 0xFFU];
    return ~remainder;
}

}  // namespace sinew::runtime

#pragma once

#include <cstddef>

#include "sinew/runtime/asset.hpp"

namespace sinew::runtime {

/// The CRC-32 of zlib and PNG.
[[nodiscard]] std::uint32_t crc32(std::span<const std::uint8_t> bytes);

/// What `Asset::checksum` should be, for a file that is at least as long as its header.
[[nodiscard]] inline std::uint32_t checksum_of(std::span<const std::uint8_t> file) {
    return crc32(file.subspan(offsetof(Asset, file_size)));
}

}  // namespace sinew::runtime

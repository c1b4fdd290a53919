#pragma once

#include "sinew/runtime/asset.hpp"

/// A `.sinew` that was written with `--compress` must be decompressed before it is used.
namespace sinew::runtime {

/// The bytes that `decompress` needs, or 0 if this is not a sound compressed file. The file states
/// it, so refuse a size that is more than you expect.
[[nodiscard]] std::size_t decompressed_size(std::span<const std::uint8_t> bytes);

/// Writes the plain file into `room`, and opens that. The asset then needs only `room`, whose
/// address is a multiple of `file_alignment`. Too little room gives `Status::truncated`, and a file
/// that is not compressed is opened where it lies. It allocates while it works.
[[nodiscard]] Opened decompress(std::span<const std::uint8_t> bytes, std::span<std::uint8_t> room);

}  // namespace sinew::runtime

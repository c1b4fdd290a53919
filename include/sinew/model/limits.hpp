#pragma once

#include <cstdint>

namespace sinew {

/// Bounds on what a file may ask for, far above real use. Past one, reading throws `Error` with
/// `ErrorCode::too_large`.
struct Limits {
    std::uint64_t file_bytes = 4ULL << 30U;
    /// Memory that a reader may fill with data that the file does not spell out (inflated arrays,
    /// copies of shared data, baked keys): this much, plus `expansion_ratio` times the bytes read.
    std::uint64_t expansion_bytes = 256ULL << 20U;
    std::uint64_t expansion_ratio = 100;
    std::uint64_t nesting = 128;  ///< Of brackets or records in the file.
    std::uint64_t image_pixels = 16384ULL * 16384;
    std::uint64_t nodes = 1'000'000;
    std::uint64_t node_depth = 4096;     ///< Nodes from a root to a leaf.
    std::uint64_t points = 100'000'000;  ///< Of all meshes, once for each instance.
    std::uint64_t clips = 10'000;
    std::uint64_t clip_seconds = 1'000'000;
};

}  // namespace sinew

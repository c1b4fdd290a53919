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
    std::uint64_t nesting = 128;
    std::uint64_t image_pixels = 16384ULL * 16384;
};

}  // namespace sinew

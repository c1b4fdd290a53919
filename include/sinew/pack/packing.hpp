#pragma once

#include <optional>

#include "sinew/model/character.hpp"
#include "sinew/model/error.hpp"
#include "sinew/model/limits.hpp"
#include "sinew/model/report.hpp"

/// Between a character and the bytes of a `.sinew`, in memory.
namespace sinew {

/// Bytes that `runtime::open` accepts. Compression moves the surface by at most `tolerance` metres;
/// the default is 0.1 mm, or less for a small model. What the bytes cannot hold, and a clip that
/// misses the tolerance, go into `report`. Throws `Error` if the character is not valid or does
/// not fit.
[[nodiscard]] Bytes pack_character(const Character& character, Report& report,
                                   std::optional<double> tolerance = {});

/// A valid character, with triangles for faces and linear keys. Throws `Error`, naming the byte,
/// if `runtime::open` refuses the bytes.
[[nodiscard]] Character unpack_character(ByteView bytes, const Limits& limits = {});

}  // namespace sinew

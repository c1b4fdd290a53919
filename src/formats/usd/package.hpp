#pragma once

#include <string_view>

#include "sinew/formats/files.hpp"

/// A .usdz is a zip with no compression, whose first member is the root layer.
namespace sinew::usd {

/// By content: `.usda`, `.usdc`, `.usdz`, or nothing.
std::string_view layer_extension(ByteView bytes);

/// Throws `Error` if a package is cut short or damaged. OpenUSD would read what is left of it.
void check_package(ByteView bytes);

Bytes make_package(std::span<const MemoryFile> members);

}  // namespace sinew::usd

#pragma once

#include "formats/input.hpp"
#include "formats/output.hpp"

/// Universal Scene Description, with UsdSkel. Writing is Sinew's own. For reading, OpenUSD composes
/// the layers in a program apart, apps/usd, and hands over a *flat stage*.
namespace sinew::usd {

/// Text, crate or package.
bool recognises(ByteView bytes);
Character read(Input& input);

/// The part of `read` that needs no OpenUSD.
Character read_flat_stage(ByteView bytes, Input& input);

void write_text(const Character& character, Output& output);
void write_package(const Character& character, Output& output);

}  // namespace sinew::usd

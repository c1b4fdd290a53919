#pragma once

#include "model/budget.hpp"
#include "sinew/pack/packing.hpp"
#include "sinew/runtime/asset.hpp"

namespace sinew::pack {

/// As `runtime::open`, but a refusal is thrown as an `Error`.
const runtime::Asset& open_asset(ByteView bytes);

/// The result is not yet validated.
Character unpack(const runtime::Asset& asset, Budget& budget);

/// Only glTF, and a `.sinew` made from it, say that vertex colours multiply the material. Elsewhere
/// they are often masks for an engine's shader, or a set that nobody painted.
bool colors_always_tint(const Character& character);

/// What `unpack` leaves in `Origin::record` to say so.
struct TintingColors {};

}  // namespace sinew::pack

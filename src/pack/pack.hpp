#pragma once

#include <memory>

#include "model/budget.hpp"
#include "sinew/pack/packing.hpp"
#include "sinew/runtime/asset.hpp"

namespace sinew::pack {

/// As `runtime::open`, but a refusal is thrown as an `Error`.
const runtime::Asset& open_asset(ByteView bytes);

/// What an unpacked character keeps in `Origin::record`.
struct Source {
    bool colors_tint = false;
    std::shared_ptr<const Bytes> file;  ///< Null unless it was read from one.
};

/// The result is not yet validated.
Character unpack(const runtime::Asset& asset, Budget& budget);

/// Only glTF, and a `.sinew` made from it, say that vertex colours multiply the material. Elsewhere
/// they are often masks for an engine's shader, or a set that nobody painted.
bool colors_always_tint(const Character& character);

}  // namespace sinew::pack

#pragma once

#include <memory>

#include "base/budget.hpp"
#include "edit/engine_space.hpp"
#include "sinew/pack/packing.hpp"
#include "sinew/runtime/asset.hpp"

namespace sinew::pack {

/// As `runtime::open`, but a refusal is thrown as an `Error`.
const runtime::Asset& open_asset(ByteView bytes);

/// The plain form of a compressed file, or nothing for any other. Throws `Error` if it is damaged.
Bytes decompress_file(ByteView bytes, Budget& budget);

/// As `pack_character`, for a character that is in `space`. `tolerance` is still in metres.
Bytes pack_in_space(const Character& with_levels, const EngineSpace& space, Report& report,
                    std::optional<double> tolerance, bool compress = false);

EngineSpace space_of(const runtime::Asset& asset);

/// What an unpacked character keeps in `Origin::record`.
struct Source {
    bool colors_tint = false;
    std::shared_ptr<const Bytes> file;  ///< Null unless it was read from one.
};

/// The result is in Sinew's space, and not yet validated.
Character unpack(const runtime::Asset& asset, Budget& budget);

/// Only glTF, and a `.sinew` made from it, say that vertex colours multiply the material. Elsewhere
/// they are often masks for an engine's shader, or a set that nobody painted.
bool colors_always_tint(const Character& character);

}  // namespace sinew::pack

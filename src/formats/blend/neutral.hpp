#pragma once

#include "formats/neutral_file.hpp"

namespace sinew::blend {

/// Of a `.sinew-scene`, whose JSON mirrors `Character`, with the exporter's warnings.
inline constexpr std::string_view neutral_magic = "SINEWSCN";

/// In Sinew's space.
Character read_character(const NeutralFile& file);

/// These are in Blender's space.
Mesh read_mesh(const NeutralFile& file, const Json& source);
Clip read_clip(const NeutralFile& file, const Json& source, const Character& character);

}  // namespace sinew::blend

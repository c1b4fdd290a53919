#pragma once

#include "formats/input.hpp"
#include "formats/output.hpp"

/// glTF 2.0, as text (`.gltf`) and in its binary container (`.glb`). See docs/formats/gltf.md.
namespace sinew::gltf {

bool recognises(ByteView bytes);

Character read(Input& input);

/// Reports what the reader kept for its own writer. For when another format is written.
void report_what_only_gltf_holds(const Character& character, Report& report);

/// Moves opacity into the base colour's alpha, and metalness and roughness into one image, as
/// writing does. The images that they came from stay.
void pack_maps(Character& character, Report& report);

/// Writes a `.gltf`, with a `.bin` and the images beside it.
void write_text(const Character& character, Output& output);

/// Writes one `.glb` that holds everything.
void write_binary(const Character& character, Output& output);

}  // namespace sinew::gltf

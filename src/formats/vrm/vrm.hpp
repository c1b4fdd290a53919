#pragma once

#include "formats/input.hpp"
#include "formats/output.hpp"

/// VRM 0.x and 1.0, and VRM Animation: glTF with extensions. See docs/formats/vrm.md.
namespace sinew::vrm {

bool recognises(ByteView bytes);
bool recognises_animation(ByteView bytes);

/// Reads all three.
Character read(Input& input);

/// Writes VRM 1.0.
void write(const Character& character, Output& output);
void write_animation(const Character& character, Output& output);

}  // namespace sinew::vrm

#pragma once

#include "formats/input.hpp"

/// Only Blender can say what a .blend shows, so Sinew runs the exporter of integrations/blender
/// in it. That writes a *neutral file*, which the add-on also hands to Sinew.
namespace sinew::blend {

/// Any gzip or Zstandard stream counts: Blender is left to look inside.
bool recognises(ByteView bytes);
Character read(Input& input);

bool recognises_neutral(ByteView bytes);
Character read_neutral(Input& input);

}  // namespace sinew::blend

#pragma once

#include "formats/input.hpp"
#include "formats/output.hpp"

/// The JSON skin file of the mGear rigging framework.
namespace sinew::jskin {

bool recognises(ByteView bytes);
Character read(Input& input);
void write(const Character& character, Output& output);

}  // namespace sinew::jskin

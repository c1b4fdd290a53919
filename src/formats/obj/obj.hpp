#pragma once

#include "formats/input.hpp"
#include "formats/output.hpp"

/// Wavefront OBJ, taken to be in Sinew's space since the format names none.
namespace sinew::obj {

bool recognises(ByteView bytes);

Character read(Input& input);

/// Writes every instance in the stored pose, in world space.
void write(const Character& character, Output& output);

}  // namespace sinew::obj

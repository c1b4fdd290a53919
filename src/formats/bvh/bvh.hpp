#pragma once

#include "formats/input.hpp"
#include "formats/output.hpp"

/// Biovision's motion capture: a skeleton of offsets, and a row of numbers for each frame.
namespace sinew::bvh {

bool recognises(ByteView bytes);
Character read(Input& input);
void write(const Character& character, Output& output);

}  // namespace sinew::bvh

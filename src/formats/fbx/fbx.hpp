#pragma once

#include "formats/input.hpp"
#include "formats/output.hpp"

/// FBX is read in three steps: the container gives records (`record.hpp`), the records give a
/// graph of objects (`graph.hpp`), and the objects give the character (`read.cpp`).
namespace sinew::fbx {

bool recognises(ByteView bytes);

Character read(Input& input);

/// Binary, version 7400.
void write(const Character& character, Output& output);

}  // namespace sinew::fbx

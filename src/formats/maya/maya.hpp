#pragma once

#include "formats/input.hpp"
#include "formats/output.hpp"

/// Maya ASCII is read in three steps: the text gives statements (`statements.hpp`), the statements
/// give a graph of nodes (`graph.hpp`), and the nodes give the character (`read.cpp`).
/// No script in the file is ever run.
namespace sinew::maya {

bool recognises(ByteView bytes);

Character read(Input& input);

/// If `character` came from a `.ma` and only its weights have changed, writes that file with new
/// weight statements. Otherwise writes a new scene.
void write(const Character& character, Output& output);

}  // namespace sinew::maya

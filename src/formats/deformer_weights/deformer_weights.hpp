#pragma once

#include "formats/input.hpp"
#include "formats/output.hpp"

/// What Maya's Deform > Export Weights writes: one structure, spelled as XML or as JSON.
namespace sinew::deformer_weights {

bool recognises_xml(ByteView bytes);
Character read_xml(Input& input);
void write_xml(const Character& character, Output& output);

bool recognises_json(ByteView bytes);
Character read_json(Input& input);
void write_json(const Character& character, Output& output);

}  // namespace sinew::deformer_weights

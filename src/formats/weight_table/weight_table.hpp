#pragma once

#include "formats/input.hpp"
#include "formats/output.hpp"

/// Weights as CSV: one record for each joint of each point.
namespace sinew::weight_table {

bool recognises(ByteView bytes);
Character read(Input& input);
void write(const Character& character, Output& output);

}  // namespace sinew::weight_table

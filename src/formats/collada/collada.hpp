#pragma once

#include "formats/input.hpp"

/// COLLADA 1.4 and 1.5: XML in which libraries of elements name one another by id.
namespace sinew::collada {

bool recognises(ByteView bytes);
Character read(Input& input);

}  // namespace sinew::collada

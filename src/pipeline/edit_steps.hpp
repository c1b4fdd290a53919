#pragma once

#include "sinew/pipeline/edits.hpp"

/// The three parts of `apply_edits`. A conversion measures its error from between the first two.
namespace sinew {

/// Those that are meant to change what plays.
void edit_motion(Character& character, const Edits& edits, Report& report);

/// Those that are meant to leave it as it is.
void edit_storage(Character& character, const Edits& edits, Report& report);

void drop_meshes(Character& character, Report& report);

}  // namespace sinew

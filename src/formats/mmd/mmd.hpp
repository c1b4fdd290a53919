#pragma once

#include "formats/input.hpp"

/// MikuMikuDance: models (PMX, and the older PMD), and motions (VMD) that have no skeleton.
namespace sinew::mmd {

bool recognises_pmx(ByteView bytes);
bool recognises_pmd(ByteView bytes);
bool recognises_vmd(ByteView bytes);

/// These leave the model's rig in `Origin::record`.
Character read_pmx(Input& input);
Character read_pmd(Input& input);

/// A skeleton with the motion baked on it: by the rig that `subject` was read with, or else by a
/// standard one. Morph keys are for a mesh with no points, whose morphs have the subject's names.
Character read_vmd_onto(Input& input, const Character& subject);
Character read_vmd(Input& input);

}  // namespace sinew::mmd

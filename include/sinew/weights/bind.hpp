#pragma once

#include "sinew/weights/tools.hpp"

namespace sinew {

struct SkinBindOptions {
    /// If given, its skeleton and clips replace any that the character has.
    const Character* skeleton = nullptr;
    unsigned max_influences = 4;  ///< At least 1.
};

/// Computes weights from the shape and the joints alone, and leaves no point without any. The
/// scope's `joints` are those that may take weight; by default, all but a rig's controls, end
/// markers and a root on the floor. Throws `Error` with `ErrorCode::mismatch`, having changed
/// nothing, if there is no skeleton or the mesh lies away from it.
void bind_weights(Character& character, const SkinBindOptions& options, const WeightScope& scope,
                  Report& report);

}  // namespace sinew

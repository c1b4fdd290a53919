#pragma once

#include "edit/space.hpp"
#include "sinew/model/space.hpp"

namespace sinew {

/// A space with nothing left open. The defaults are Sinew's own.
struct EngineSpace {
    Axis up = Axis::plus_y;
    Axis forward = Axis::plus_z;
    Handedness handedness = Handedness::right;
    double metres_per_unit = 1;
    bool flip_v = false;

    bool operator==(const EngineSpace&) const = default;

    /// Its columns are the character's left, up and forward.
    [[nodiscard]] Mat3 axes() const;
};

/// With no `forward`, the character is tipped onto the new up axis without turning. Throws `Error`
/// if the request contradicts itself.
EngineSpace complete(const SpaceRequest& request, double usual_metres_per_unit = 1);

/// From Sinew's space to `space`, and back.
void enter_space(Character& character, const EngineSpace& space);
void leave_space(Character& character, const EngineSpace& space);

}  // namespace sinew

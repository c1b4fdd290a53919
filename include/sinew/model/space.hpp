#pragma once

#include <optional>

namespace sinew {

enum class Axis { plus_x, minus_x, plus_y, minus_y, plus_z, minus_z };
enum class Handedness { right, left };

/// The space that an engine wants. What is not set follows the output's format, and else Sinew's
/// own space: right-handed, Y up, facing +Z, in metres.
struct SpaceRequest {
    std::optional<Axis> up;
    std::optional<Axis> forward;  ///< The way that the character faces. It is not along `up`.
    std::optional<Handedness> handedness;
    std::optional<double> metres_per_unit;
    bool flip_v = false;  ///< Puts the origin of UVs at the top left.
};

}  // namespace sinew

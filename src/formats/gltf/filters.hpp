#pragma once

#include <cmath>
#include <optional>
#include <span>

#include "sinew/model/basics.hpp"

/// The grids of EXT_meshopt_compression's filters, which a decoder undoes before an engine sees
/// the data.
namespace sinew::gltf {

/// The most that rounding to a grid moves a vector of three, in steps: half a cube's diagonal.
inline constexpr double half_cell = 0.8661;

/// The largest power of two that is no more than `step`, within what the filter can state.
int exponent_below(double step);

inline double round_to_grid(double value, int exponent) {
    return std::ldexp(std::round(std::ldexp(value, -exponent)), exponent);
}

inline Vec3 round_to_grid(const Vec3& value, int exponent) {
    return {round_to_grid(value.x, exponent), round_to_grid(value.y, exponent),
            round_to_grid(value.z, exponent)};
}

inline Quat round_to_grid(const Quat& value, int exponent) {
    return {round_to_grid(value.w, exponent),
            round_to_grid(Vec3(value.x, value.y, value.z), exponent)};
}

/// For the exponential filter, which holds each number as a 24-bit integer and a power of two. It
/// changes no number, and gives nothing if one needs more bits.
std::optional<Bytes> encode_exponential(std::span<const float> numbers);

/// Up to this many, a rotation goes through the quaternion filter. With more, it stays four floats,
/// which are multiples of 2^(1 - bits).
inline constexpr int most_filter_bits = 16;
inline constexpr int exact_rotation_bits = 32;

/// The rotation that a player gets for a key of so many bits.
Quat round_rotation(const Quat& rotation, int bits);

}  // namespace sinew::gltf

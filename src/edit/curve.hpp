#pragma once

#include <cstdint>
#include <vector>

namespace sinew {

/// Times closer than this, in seconds, are one moment.
inline constexpr double same_moment = 2e-7;

/// How a curve gets from a key to the next.
enum class Segment : std::uint8_t { hold, hold_next, linear, cubic };

struct CurveKey {
    double time = 0;
    double value = 0;
    Segment segment = Segment::linear;
    double in_slope = 0;  ///< Change per second.
    double out_slope = 0;
    /// How far the Bezier handles reach into their segments, from 0 to 1. A third is unweighted.
    double in_reach = 1.0 / 3;
    double out_reach = 1.0 / 3;
};

/// What a curve does before its first key or after its last.
struct Extrapolation {
    enum class Mode : std::uint8_t { hold, slope, repeat, mirror, repeat_with_offset };
    Mode mode = Mode::hold;
    std::int64_t count = -1;  ///< Of repeats, after which it holds. Negative is for ever.

    [[nodiscard]] bool repeats() const {
        return mode != Mode::hold && mode != Mode::slope && count != 0;
    }
};

/// One number over time, as an animation program keeps it. Readers bake these into `Keys`.
struct Curve {
    std::vector<CurveKey> keys;  ///< By time.
    Extrapolation before;
    Extrapolation after;

    /// There must be a key.
    [[nodiscard]] double at(double time) const;

    /// The slope of the straight line from key `from` to the next.
    [[nodiscard]] double chord(std::size_t from) const;
};

}  // namespace sinew

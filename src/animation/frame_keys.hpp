#pragma once

#include <span>
#include <vector>

#include "sinew/model/clip.hpp"

namespace sinew {

struct FrameSpan {
    double rate = 24;     ///< Frames a second.
    double duration = 0;  ///< Seconds.

    /// The frame at a time, made whole if only rounding keeps it from that.
    [[nodiscard]] double frame_at(double seconds) const;
    /// Likewise, but two keys that are very close are a jump, and must not fall on one frame.
    [[nodiscard]] double frame_of_key(std::span<const double> times, std::size_t key) const;
};

template <class Value>
struct FrameKey {
    double frame = 0;
    Value value;
};

/// Keys from frame 0 to the end of the timeline, between which straight lines follow `keys`, or
/// steps if those are steps. There is one at each of the source's keys, one on each frame while
/// the value changes, and more wherever a line would stray.
std::vector<FrameKey<double>> bake_keys(const Keys<double>& keys, const FrameSpan& timeline);
std::vector<FrameKey<Vec3>> bake_keys(const Keys<Vec3>& keys, const FrameSpan& timeline);

/// Likewise, as the XYZ radians of what is left of the rotation inside `orient`. The angles run on
/// without a jump from `start`.
std::vector<FrameKey<Vec3>> bake_angles(const Keys<Quat>& keys, const Quat& orient,
                                        const Vec3& start, const FrameSpan& timeline);

/// Keeps only the two ends of each still stretch, and the start of one that lasts to the end.
std::vector<FrameKey<double>> without_still_keys(const std::vector<FrameKey<double>>& curve);

}  // namespace sinew

#pragma once

#include <algorithm>
#include <bit>

#include "sinew/runtime/clip.hpp"

/// Finding a track's two keys around a time, at the same cost for any time.
namespace sinew::runtime {

/// What sampling reads of a clip. That of a bound clip has other targets, in any order, and may
/// have fewer tracks.
struct ClipView {
    ClipView() = default;
    ClipView(const Clip& clip)
        : rotation_tracks(clip.rotation_tracks),
          node_tracks(clip.node_tracks),
          tracks(clip.tracks.span()),
          constants(clip.constants.span()),
          moments(clip.moments.span()),
          segments(clip.segments.span()),
          keys(clip.keys.span()) {}

    std::uint32_t rotation_tracks = 0;
    std::uint32_t node_tracks = 0;
    std::span<const Track> tracks;
    std::span<const Constant> constants;
    std::span<const float> moments;
    std::span<const SegmentKeys> segments;
    std::span<const std::uint8_t> keys;
};

/// The keys before and after a time.
struct KeyPair {
    std::uint32_t first_bit;  ///< Of the earlier. The later follows it.
    float start;
    float end;
};

/// The segment that a time is in.
struct Segment {
    const float* moments;
    const SegmentKeys* keys;  ///< For each track.
    std::uint32_t passed;     ///< A bit for each of its moments up to the time.
    std::uint32_t length;     ///< In intervals.
};

/// A place in a clip that has tracks.
class Cursor {
public:
    Cursor(const ClipView& clip, float seconds) {
        const float* moments = clip.moments.data();
        const std::size_t intervals = clip.moments.size() - 1;
        seconds_ = seconds > moments[0] ? std::min(seconds, moments[intervals]) : moments[0];

        const std::size_t interval = interval_at(moments, intervals, seconds_);
        const std::size_t segment = interval / segment_length;
        const std::size_t first = segment * segment_length;
        segment_ = {
            moments + first, clip.segments.data() + segment * clip.tracks.size(),
            (2U << (interval - first)) - 1,
            static_cast<std::uint32_t>(std::min<std::size_t>(segment_length, intervals - first))};
    }

    Cursor(float seconds, const Segment& segment) : seconds_(seconds), segment_(segment) {}

    /// Within the clip.
    [[nodiscard]] float seconds() const { return seconds_; }
    [[nodiscard]] const Segment& segment() const { return segment_; }

    [[nodiscard]] KeyPair keys_around(std::size_t track, std::uint32_t key_width) const {
        const SegmentKeys& keys = segment_.keys[track];
        const std::uint32_t before = keys.moments & segment_.passed;
        const std::uint64_t after = (keys.moments ^ before) | std::uint64_t{1} << segment_.length;
        const auto skipped = static_cast<std::uint32_t>(std::popcount(before) - 1);
        return {keys.first_bit + skipped * key_width,
                segment_.moments[std::bit_width(before >> 1U)],
                segment_.moments[std::countr_zero(after)]};
    }

private:
    static std::size_t interval_at(const float* moments, std::size_t intervals, float seconds) {
        // Most clips have a moment at each frame, which makes this guess right.
        const auto last = static_cast<float>(intervals - 1);
        const float place = seconds * (static_cast<float>(intervals) / moments[intervals]);
        const std::size_t guess =
            place > 0 && place < last ? static_cast<std::uint32_t>(place) : intervals - 1;
        if (guess < intervals && moments[guess] <= seconds && seconds < moments[guess + 1])
            return guess;

        std::size_t interval = 0;
        for (std::size_t left = intervals; left > 1; left -= left / 2) {
            const std::size_t middle = interval + left / 2;
            interval = moments[middle] <= seconds ? middle : interval;
        }
        return interval;
    }

    float seconds_;
    Segment segment_;
};

/// One track's value, in plain code that gives the same bits on every processor.
Float4 sample_track(const ClipView& clip, const Cursor& cursor, std::size_t index);

}  // namespace sinew::runtime

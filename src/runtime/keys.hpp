#pragma once

#include <algorithm>
#include <bit>

#include "sinew/runtime/clip.hpp"

/// Finding a track's two keys around a time, at the same cost for any time.
namespace sinew::runtime {

/// The keys before and after a time.
struct KeyPair {
    std::uint32_t first_bit;  ///< Of the earlier. The later follows it.
    float start;
    float end;
};

/// A place in a clip that has tracks.
class Cursor {
public:
    Cursor(const Clip& clip, float seconds) {
        const float* moments = clip.moments.data();
        const std::size_t intervals = clip.moments.size() - 1;
        seconds_ = seconds > moments[0] ? std::min(seconds, moments[intervals]) : moments[0];

        const std::size_t interval = interval_at(moments, intervals, seconds_);
        const std::size_t segment = interval / segment_length;
        const std::size_t first = segment * segment_length;
        moments_ = moments + first;
        keys_ = clip.segments.data() + segment * clip.tracks.size();
        passed_ = (std::uint64_t{2} << (interval - first)) - 1;
        segment_end_ = std::uint64_t{1} << std::min<std::size_t>(segment_length, intervals - first);
    }

    /// Within the clip.
    [[nodiscard]] float seconds() const { return seconds_; }

    [[nodiscard]] KeyPair keys_around(std::size_t track, std::uint32_t key_width) const {
        const SegmentKeys& keys = keys_[track];
        const std::uint64_t before = keys.moments & passed_;
        const std::uint64_t after = (keys.moments ^ before) | segment_end_;
        const auto skipped = static_cast<std::uint32_t>(std::popcount(before) - 1);
        return {keys.first_bit + skipped * key_width, moments_[highest_bit(before | 1U)],
                moments_[std::countr_zero(after)]};
    }

private:
    /// From a double's exponent, since the instruction behind `std::bit_width` is slow on AMD.
    static std::size_t highest_bit(std::uint64_t bits) {
        const auto number = static_cast<double>(static_cast<std::int64_t>(bits));
        return (std::bit_cast<std::uint64_t>(number) >> 52U) - 1023;
    }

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
    const float* moments_;
    const SegmentKeys* keys_;
    std::uint64_t passed_;       ///< A bit for each moment of the segment up to the time.
    std::uint64_t segment_end_;  ///< The bit for its last.
};

/// One track's value, in plain code that gives the same bits on every processor.
Float4 sample_track(const Clip& clip, const Cursor& cursor, std::size_t index);

}  // namespace sinew::runtime

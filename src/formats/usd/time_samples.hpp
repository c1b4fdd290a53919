#pragma once

#include "animation/clip_time.hpp"

namespace sinew::usd {

/// When to sample an attribute that some keys make up. USD has only straight lines between samples,
/// and one attribute holds a value for every joint.
class TimeSamples {
public:
    struct Sample {
        double seconds = 0;
        double code = 0;  ///< A time code is a frame.
    };

    explicit TimeSamples(const Clip& clip) : clip_(clip) {}

    template <class Value>
    void add(const Keys<Value>& keys) {
        if (keys.times.size() < 2) return;
        for (const double time : straight_times(keys.times, keys.interpolation, clip_.rate))
            times_.push_back(std::clamp(time, 0.0, clip_.duration));
    }

    /// At least one. Throws `Error` if they are too many for `width` values each.
    [[nodiscard]] std::vector<Sample> samples(std::size_t width = 1);

private:
    const Clip& clip_;
    std::vector<double> times_{0};
};

/// The value of `keys`, or `stored` if there are none.
template <class Value>
Value sample_or(const Keys<Value>& keys, double seconds, const Value& stored) {
    return keys.empty() ? stored : sample(keys, seconds);
}

}  // namespace sinew::usd

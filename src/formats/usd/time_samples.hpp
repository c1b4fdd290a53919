#pragma once

#include "animation/clip_time.hpp"
#include "pose/clip_queries.hpp"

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
        constexpr int most_halvings = 6;
        const std::vector<double> times =
            straight_times(keys.times, keys.interpolation, clip_.rate);
        const int halvings = keys.interpolation == Interpolation::cubic ? most_halvings : 0;
        for (std::size_t at = 0; at < times.size(); ++at)
            subdivide(keys, times[at == 0 ? 0 : at - 1], times[at], halvings);
    }

    /// At least one. Throws `Error` if they are too many for `width` values each.
    [[nodiscard]] std::vector<Sample> samples(std::size_t width = 1);

private:
    /// Adds the time `to`, and before it those that a curve needs.
    template <class Value>
    void subdivide(const Keys<Value>& keys, double from, double to, int halvings) {
        constexpr double tolerance = 1e-4;
        const double middle = (from + to) / 2;
        if (halvings > 0) {
            const Keys<Value> line{
                Interpolation::linear, {0, 1}, {sample(keys, from), sample(keys, to)}};
            if (key_distance(sample(line, 0.5), sample(keys, middle)) > tolerance) {
                subdivide(keys, from, middle, halvings - 1);
                subdivide(keys, middle, to, halvings - 1);
                return;
            }
        }
        times_.push_back(std::clamp(to, 0.0, clip_.duration));
    }

    const Clip& clip_;
    std::vector<double> times_{0};
};

/// The value of `keys`, or `stored` if there are none.
template <class Value>
Value sample_or(const Keys<Value>& keys, double seconds, const Value& stored) {
    return keys.empty() ? stored : sample(keys, seconds);
}

}  // namespace sinew::usd

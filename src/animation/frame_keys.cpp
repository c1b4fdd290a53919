#include "animation/frame_keys.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "model/euler.hpp"
#include "model/math.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double angle_tolerance = 0.01 * pi / 180;  ///< 0.17 mm at a metre, for each joint.
constexpr double share_of_range = 2e-4;              ///< The tolerance of all else.
constexpr double same_frame = 1e-3;
// These two keep the count of keys in proportion to the source's.
constexpr double longest_filled_gap = 600;
constexpr int most_halvings = 12;

/// Values that a file interpolates as they are.
template <class Value>
struct PlainChannel {
    explicit PlainChannel(const Keys<Value>& source) : keys(source) {
        for (const Value& value : keys.values) {
            tolerance = std::max(tolerance, share_of_range * glm::distance(value, keys.values[0]));
        }
    }
    [[nodiscard]] Value at(double seconds, const Value& /*previous*/) const {
        return sample(keys, seconds);
    }
    [[nodiscard]] bool fits(const Value& value, double seconds) const {
        return keys.interpolation != Interpolation::cubic ||
               glm::distance(value, sample(keys, seconds)) <= tolerance;
    }

    const Keys<Value>& keys;
    double tolerance = 1e-6;
};

struct AngleChannel {
    [[nodiscard]] Vec3 at(double seconds, const Vec3& previous) const {
        return nearest_euler(undo_orient * sample(keys, seconds), previous);
    }
    [[nodiscard]] bool fits(const Vec3& angles, double seconds) const {
        const double half_cosine =
            glm::dot(from_euler(angles), undo_orient * sample(keys, seconds));
        return std::abs(half_cosine) >= std::cos(angle_tolerance / 2);
    }

    const Keys<Quat>& keys;
    Quat undo_orient;
};

/// A key's time in the source and in the file, which rounding may set a little apart.
struct Moment {
    double seconds = 0;
    double frame = 0;
};

/// The source's key times after 0, and the end.
std::vector<Moment> key_moments(std::span<const double> times, const FrameSpan& timeline) {
    std::vector<Moment> moments;
    const double end = timeline.frame_at(timeline.duration);
    for (std::size_t key = 0; key < times.size(); ++key) {
        const double frame = timeline.frame_of_key(times, key);
        const double last = moments.empty() ? 0 : moments.back().frame;
        if (frame > last && frame < end) moments.push_back({times[key], frame});
    }
    if (end > 0) moments.push_back({timeline.duration, end});
    return moments;
}

template <class Value, class Channel>
class Baker {
public:
    Baker(const Channel& channel, const FrameSpan& timeline, const Value& start)
        : channel_(channel), timeline_(timeline), baked_{{0, channel.at(0, start)}} {}

    std::vector<FrameKey<Value>> run() {
        const bool steps = channel_.keys.interpolation == Interpolation::step;
        for (const Moment& moment : key_moments(channel_.keys.times, timeline_)) {
            if (!steps && moves_before(moment)) fill_frames_before(moment);
            reach(moment, steps ? 0 : most_halvings);
        }
        return std::move(baked_);
    }

private:
    [[nodiscard]] bool moves_before(const Moment& moment) const {
        const auto from = sample(channel_.keys, seconds_);
        return from != sample(channel_.keys, moment.seconds) ||
               from != sample(channel_.keys, (seconds_ + moment.seconds) / 2);
    }

    void fill_frames_before(const Moment& moment) {
        const double first = std::floor(baked_.back().frame + same_frame) + 1;
        const double count = std::ceil(moment.frame - same_frame - first);
        if (count > longest_filled_gap) return;
        for (int step = 0; step < count; ++step) {
            reach({(first + step) / timeline_.rate, first + step}, most_halvings);
        }
    }

    [[nodiscard]] bool line_fits(const Value& to, double seconds) const {
        const Value& from = baked_.back().value;
        return std::ranges::all_of(std::array{0.5, 0.25, 0.75}, [&](double share) {
            return channel_.fits(from + (to - from) * share, std::lerp(seconds_, seconds, share));
        });
    }

    /// Adds a key at `moment`, and before it those that the way there needs.
    void reach(const Moment& moment, int halvings) {
        const double from = baked_.back().frame;
        if (moment.frame <= from) return;
        const Value value = channel_.at(moment.seconds, baked_.back().value);
        if (halvings > 0 && moment.frame - from > same_frame && !line_fits(value, moment.seconds)) {
            reach({(seconds_ + moment.seconds) / 2, (from + moment.frame) / 2}, halvings - 1);
            reach(moment, halvings - 1);
            return;
        }
        baked_.push_back({moment.frame, value});
        seconds_ = moment.seconds;
    }

    const Channel& channel_;
    FrameSpan timeline_;
    std::vector<FrameKey<Value>> baked_;
    double seconds_ = 0;  ///< Of the last key.
};

}  // namespace

double FrameSpan::frame_at(double seconds) const {
    const double frame = seconds * rate;
    return std::abs(frame - std::round(frame)) < same_frame ? std::round(frame) : frame;
}

double FrameSpan::frame_of_key(std::span<const double> times, std::size_t key) const {
    const auto is_near = [&](std::size_t other) {
        return other < times.size() && std::abs(times[other] - times[key]) * rate <= 2 * same_frame;
    };
    return is_near(key - 1) || is_near(key + 1) ? times[key] * rate : frame_at(times[key]);
}

std::vector<FrameKey<double>> bake_keys(const Keys<double>& keys, const FrameSpan& timeline) {
    const PlainChannel channel(keys);
    return Baker(channel, timeline, 0.0).run();
}

std::vector<FrameKey<Vec3>> bake_keys(const Keys<Vec3>& keys, const FrameSpan& timeline) {
    const PlainChannel channel(keys);
    return Baker(channel, timeline, Vec3(0)).run();
}

std::vector<FrameKey<Vec3>> bake_angles(const Keys<Quat>& keys, const Quat& orient,
                                        const Vec3& start, const FrameSpan& timeline) {
    const AngleChannel channel{keys, glm::conjugate(orient)};
    return Baker(channel, timeline, start).run();
}

std::vector<FrameKey<double>> without_still_keys(const std::vector<FrameKey<double>>& curve) {
    const auto is_same = [](double a, double b) { return std::abs(a - b) < 1e-9; };
    std::vector<FrameKey<double>> kept{curve.front()};
    for (std::size_t key = 1; key < curve.size(); ++key) {
        const double held = kept.back().value;
        const bool holds_on = key + 1 == curve.size() || is_same(curve[key + 1].value, held);
        if (!is_same(curve[key].value, held) || !holds_on) kept.push_back(curve[key]);
    }
    return kept;
}

}  // namespace sinew

#include "pack/key_times.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"

namespace sinew::pack {
namespace {

/// Of the tolerance: what a moment that is left out may cost, and a curve that counts as straight.
constexpr double stray_share = 0.2;
constexpr double negligible_share = 0.03;

constexpr double shortest_split = 1e-4;
constexpr int most_halvings = 12;
constexpr std::size_t most_merged_checks = 64;

struct Moment {
    float stored = 0;
    double source = 0;
    std::vector<double> checks;  ///< Times between it and the next.
    double margin = 0;           ///< As `Check::margin`, for those.
};

std::vector<double> key_times(const ErrorMetric& metric) {
    const double end = metric.duration() > 0 ? metric.duration() : 1;
    std::vector<double> times{0, end};
    std::span<const double> added;
    for (const Channel& channel : metric.channels()) {
        if (!channel.steps && std::ranges::equal(channel.times, added)) continue;
        added = channel.times;
        for (const double time : channel.times) {
            if (time <= 0 || time > end) continue;
            times.push_back(time);
            if (channel.steps) times.push_back(std::nextafter(time, 0.0));
        }
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

/// The runtime's way from one time to another, with no key between.
class Chord {
public:
    Chord(const ErrorMetric& metric, double start, double end)
        : metric_(metric),
          start_(start),
          end_(end),
          from_(metric.values_at(start)),
          to_(metric.values_at(end)) {}

    [[nodiscard]] double error_at(double time) const {
        std::vector<Value> values(from_.size());
        for (std::size_t at = 0; at < values.size(); ++at) {
            values[at] = metric_.channels()[at].between(from_[at], to_[at],
                                                        (time - start_) / (end_ - start_));
        }
        return metric_.worst_error(metric_.pose_of(metric_.values_at(time)),
                                   metric_.pose_of(std::move(values)));
    }

private:
    const ErrorMetric& metric_;
    double start_;
    double end_;
    std::vector<Value> from_;
    std::vector<Value> to_;
};

/// `error` is how far the source is from the chord between `start` and `end`.
Moment checked_moment(double start, double end, double error, bool is_straight) {
    if (is_straight) return {.source = start, .checks = {(start + end) / 2}, .margin = 0.3 * error};
    // Between these, a cubic rises by at most 8% of its height.
    Moment moment{.source = start, .margin = 0.08 * error};
    for (const double share : {0.09, 0.21, 0.35, 0.5, 0.65, 0.79, 0.91})
        moment.checks.push_back(std::lerp(start, end, share));
    return moment;
}

/// Appends the moment at `start`, and those that are needed before `end`.
void follow_curves(const ErrorMetric& metric, double start, double end, double tolerance,
                   double curve_share, int halvings, std::vector<Moment>& moments) {
    if (end - start < shortest_split) {
        moments.push_back({.source = start});
        return;
    }
    // The middle alone would miss an S, and the uneven speed of a normalised mean of rotations.
    const double middle = (start + end) / 2;
    const Chord chord(metric, start, end);
    double error = 0;
    for (const double share : {0.21, 0.5, 0.79})
        error = std::max(error, chord.error_at(std::lerp(start, end, share)));

    if (error > curve_share * tolerance && halvings < most_halvings) {
        follow_curves(metric, start, middle, tolerance, curve_share, halvings + 1, moments);
        follow_curves(metric, middle, end, tolerance, curve_share, halvings + 1, moments);
    } else {
        moments.push_back(checked_moment(start, end, std::min(error, curve_share * tolerance),
                                         error <= negligible_share * tolerance));
    }
}

/// Tracks that each have a few keys of their own would otherwise lengthen the index of all.
std::vector<Moment> drop_strays(const ErrorMetric& metric, std::vector<Moment> moments, double rate,
                                double tolerance) {
    std::vector<Moment> kept{std::move(moments.front())};
    for (std::size_t next = 1; next + 1 < moments.size(); ++next) {
        Moment& moment = moments[next];
        const double frame = moment.source * rate;
        const double end = moments[next + 1].source;
        const bool is_stray =
            std::abs(frame - std::round(frame)) > 1e-4 || end - moment.source < shortest_split;
        if (is_stray && kept.back().checks.size() < most_merged_checks) {
            std::vector<double> checks{moment.source};
            checks.insert(checks.end(), kept.back().checks.begin(), kept.back().checks.end());
            checks.insert(checks.end(), moment.checks.begin(), moment.checks.end());
            const Chord chord(metric, kept.back().source, end);
            if (std::ranges::all_of(checks, [&](double time) {
                    return chord.error_at(time) <= stray_share * tolerance;
                })) {
                kept.back().checks = std::move(checks);
                kept.back().margin = std::max(kept.back().margin, moment.margin);
                continue;
            }
        }
        kept.push_back(std::move(moment));
    }
    kept.push_back(std::move(moments.back()));
    return kept;
}

/// The next lower float, but never so near 0 that a processor may flush the gap away.
float just_before(float time) {
    return std::min(std::nextafter(time, -1.0F), time - 1e-9F);
}

void round_times(std::vector<Moment>& moments) {
    for (std::size_t index = moments.size(); index-- > 0;) {
        Moment& moment = moments[index];
        moment.stored = static_cast<float>(moment.source);
        const double crowd = 4.0 * (moment.stored - just_before(moment.stored));
        const bool is_last = index + 1 == moments.size();
        if ((index == 0 || moment.source - moments[index - 1].source > crowd) &&
            (is_last || moments[index + 1].stored - moment.source > crowd)) {
            moment.source = moment.stored;
            continue;
        }
        // Rounding down keeps the very time of a jump on its far side.
        if (moment.stored > moment.source) moment.stored = just_before(moment.stored);
        if (!is_last)
            moment.stored = std::min(moment.stored, just_before(moments[index + 1].stored));
    }
    for (std::size_t index = 0; index + 1 < moments.size(); ++index) {
        std::vector<double>& checks = moments[index].checks;
        std::erase_if(checks, [&](double time) {
            return time <= moments[index].source || time >= moments[index + 1].source;
        });
        std::ranges::sort(checks);
    }
}

Timeline timeline_of(std::span<const Moment> moments) {
    Timeline timeline;
    double earlier_margin = 0;
    for (Index index = 0; index < moments.size(); ++index) {
        const Moment& moment = moments[index];
        const double margin = moment.margin;
        timeline.moments.push_back(static_cast<Index>(timeline.checks.size()));
        timeline.checks.push_back({moment.stored, moment.source, std::max(margin, earlier_margin),
                                   index, moment.checks.empty()});
        for (const double time : moment.checks) {
            const Moment& next = moments[index + 1];
            const double share = (time - moment.source) / (next.source - moment.source);
            timeline.checks.push_back({std::lerp(double{moment.stored}, double{next.stored}, share),
                                       time, margin, index});
        }
        earlier_margin = margin;
    }
    return timeline;
}

}  // namespace

Timeline choose_timeline(const ErrorMetric& metric, double rate, double tolerance,
                         double curve_share) {
    const std::vector<double> times = key_times(metric);
    std::vector<std::vector<Moment>> runs(times.size() - 1);
    parallel_for(runs.size(), [&](std::size_t run) {
        follow_curves(metric, times[run], times[run + 1], tolerance, curve_share, 0, runs[run]);
    });
    std::vector<Moment> moments;
    for (std::vector<Moment>& run : runs) std::ranges::move(run, std::back_inserter(moments));
    moments.push_back({.source = times.back()});

    moments = drop_strays(metric, std::move(moments), rate, tolerance);
    round_times(moments);
    return timeline_of(moments);
}

}  // namespace sinew::pack

#include "formats/gltf/key_fitter.hpp"

#include <numbers>

#include "animation/clip_time.hpp"
#include "formats/gltf/filters.hpp"
#include "pack/reduce_keys.hpp"
#include "pose/clip_queries.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew::gltf {
namespace {

/// About what leaving out each saves. A key saves less than it takes, since the codec stores
/// differences, and those of its neighbours grow.
constexpr double time_accessor_bytes = 110;
constexpr double time_bytes = 3;
constexpr double vector_key_bytes = 1.5;
constexpr double weight_key_bytes = 0.5;

constexpr std::size_t most_shared_times = 64;

/// Players may go either way between two rotations that are half a revolution apart.
bool is_ambiguous(const Quat& from, const Quat& to) {
    return std::abs(glm::dot(from, to)) < 0.02;
}

/// One channel to fit. `grid` is an exponent, or a rotation's bits.
template <class Item>
struct FittedCurve {
    Keys<Item>* keys;
    Item stored;
    double allowed;
    int grid;

    [[nodiscard]] Item rounded(const Item& value) const {
        if constexpr (std::is_same_v<Item, Quat>) {
            return round_rotation(value, grid);
        } else {
            return round_to_grid(value, grid);
        }
    }

    /// What to give the writer.
    [[nodiscard]] Item written(const Item& value) const {
        return std::is_same_v<Item, Quat> ? value : rounded(value);
    }

    /// Whether the curve stays near `value`. A spline may stray between its keys.
    [[nodiscard]] bool stays_at(const Item& value) const {
        const auto is_near = [&](const Item& own) { return key_distance(own, value) <= allowed; };
        if (!std::ranges::all_of(keys->values, is_near)) return false;
        for (std::size_t key = 1; key < keys->in_slopes.size(); ++key) {
            for (const double share : {0.25, 0.5, 0.75}) {
                if (!is_near(
                        sample(*keys, std::lerp(keys->times[key - 1], keys->times[key], share))))
                    return false;
            }
        }
        return true;
    }

    /// Leaves one key, if one is enough.
    [[nodiscard]] bool make_constant() const {
        Item value = stored;
        if (!stays_at(stored)) {
            if (!stays_at(rounded(keys->values[0]))) return false;
            value = written(keys->values[0]);
        }
        *keys = {Interpolation::linear, {0}, {value}};
        return true;
    }

    /// Whether keys at these two times can stand for those between.
    [[nodiscard]] bool spans(double from, double to) const {
        const auto first = std::ranges::upper_bound(keys->times, from);
        const auto last = std::lower_bound(first, keys->times.end(), to);
        if (first == last) return true;
        const Keys<Item> chord{keys->interpolation,
                               {from, to},
                               {rounded(sample(*keys, from)), rounded(sample(*keys, to))}};
        if constexpr (std::is_same_v<Item, Quat>) {
            if (is_ambiguous(chord.values[0], chord.values[1])) return false;
        }
        return std::all_of(first, last, [&](const double& time) {
            const Item& exact = keys->values[&time - keys->times.data()];
            return key_distance(sample(chord, time), exact) <= allowed;
        });
    }

    void resample(const std::vector<double>& times) const {
        Keys<Item> made{keys->interpolation, times};
        for (const double time : times) made.values.push_back(written(sample(*keys, time)));
        *keys = std::move(made);
    }

    /// A slope moves the curve by less than its change times the time between keys.
    void round_spline() const {
        if constexpr (!std::is_same_v<Item, Quat>) {
            const double length = std::max(1.0, keys->times.back() - keys->times.front());
            for (Item& value : keys->values) value = rounded(value);
            for (auto* slopes : {&keys->in_slopes, &keys->out_slopes}) {
                for (Item& slope : *slopes)
                    slope = round_to_grid(slope, grid - exponent_below(length));
            }
        }
    }
};

/// Of `times`, the ends, and from each kept time the farthest that `spans` allows.
template <class Spans>
std::vector<double> fewest_times(std::span<const double> times, const Spans& spans) {
    std::vector<double> kept{times[0]};
    for (std::size_t from = 0; from + 1 < times.size();) {
        from = pack::farthest_key(from, times.size(),
                                  [&](std::size_t to) { return spans(times[from], times[to]); });
        kept.push_back(times[from]);
    }
    return kept;
}

/// Ascending and distinct, within the clip and with both its ends.
std::vector<double> within_clip(std::vector<double> times, double duration) {
    times.insert(times.end(), {0, duration});
    for (double& time : times) time = std::clamp(time, 0.0, duration);
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

int bits_for_rotation(const Keys<Quat>& keys, double allowed) {
    if (std::ranges::adjacent_find(keys.values, is_ambiguous) != keys.values.end())
        return exact_rotation_bits;
    // The filter keeps three components, which lie within ±1/√2, in steps of 2^(0.5 - bits).
    const int bits = 1 - exponent_below(allowed * std::numbers::sqrt2);
    // It loses the signs and the lengths that shape a spline.
    const bool is_spline = keys.interpolation == Interpolation::cubic;
    if (bits <= most_filter_bits && !is_spline) return std::max(bits, 4);
    return std::clamp(bits + 1, most_filter_bits + 1, exact_rotation_bits);
}

}  // namespace

KeyFitter::KeyFitter(const Clip& clip) : duration_(clip.duration) {
    std::vector<double> all;
    std::span<const double> last;
    for_each_keys(clip, [&](const auto& keys) {
        if (!changes(keys) || std::ranges::equal(keys.times, last)) return;
        last = keys.times;
        all.insert(all.end(), last.begin(), last.end());
    });
    shared_times_.push_back(within_clip(std::move(all), duration_));
}

template <class Curves>
std::vector<double> KeyFitter::choose_times(const Curves& curves, double key_bytes) {
    const auto spans = [&](double from, double to) {
        return std::ranges::all_of(curves, [&](const auto& one) { return one.spans(from, to); });
    };
    std::vector<double> all;
    for (const auto& curve : curves)
        all.insert(all.end(), curve.keys->times.begin(), curve.keys->times.end());
    const std::vector<double> own = fewest_times(within_clip(std::move(all), duration_), spans);

    const std::vector<double>* best = &own;
    double least = time_accessor_bytes + static_cast<double>(own.size()) * (key_bytes + time_bytes);
    for (const std::vector<double>& times : shared_times_) {
        const double cost = static_cast<double>(times.size()) * key_bytes;
        if (cost >= least || std::ranges::adjacent_find(times, std::not_fn(spans)) != times.end())
            continue;
        best = &times;
        least = cost;
    }
    if (best == &own && shared_times_.size() < most_shared_times) shared_times_.push_back(own);
    return *best;
}

template <class Curves>
void KeyFitter::fit_together(Curves curves, double key_bytes) {
    std::erase_if(curves, [](const auto& one) { return one.keys->empty() || one.make_constant(); });
    std::erase_if(curves, [](const auto& one) {
        if (one.keys->interpolation != Interpolation::cubic) return false;
        one.round_spline();
        return true;
    });
    if (curves.empty()) return;
    const std::vector<double> times = choose_times(curves, key_bytes);
    for (const auto& curve : curves) curve.resample(times);
}

void KeyFitter::fit(Keys<Vec3>& keys, const Vec3& stored, double allowed) {
    const int exponent = exponent_below(allowed / half_cell);
    fit_together(std::vector{FittedCurve<Vec3>{&keys, stored, allowed, exponent}},
                 vector_key_bytes);
}

int KeyFitter::fit(Keys<Quat>& keys, const Quat& stored, double allowed) {
    const int bits = bits_for_rotation(keys, allowed);
    fit_together(std::vector{FittedCurve<Quat>{&keys, stored, allowed, bits}}, vector_key_bytes);
    return bits;
}

void KeyFitter::fit(std::span<const MorphKeys> morphs) {
    // Neighbours in the file are different morphs, so they share the finest of their grids.
    double least = 1;
    for (const MorphKeys& morph : morphs) least = std::min(least, morph.allowed);
    std::vector<FittedCurve<double>> curves;
    for (const auto& [keys, stored, allowed] : morphs)
        curves.push_back({keys, stored, allowed, exponent_below(2 * least)});
    fit_together(std::move(curves), weight_key_bytes * static_cast<double>(morphs.size()));
}

}  // namespace sinew::gltf

#include "pack/choose_keys.hpp"

#include <array>

namespace sinew::pack {
namespace {

/// Longer spans from a key are not tried once this many in a row have failed.
constexpr int most_failed_spans = 2;

}  // namespace

KeyChooser::KeyChooser(const Allowance& allowance, const KeySpace& space, const Timeline& timeline,
                       double hidden_error)
    : allowance_(allowance),
      channel_(allowance.channel()),
      timeline_(timeline),
      hidden_error_(hidden_error),
      rounded_(timeline.moments.size()) {
    for (std::size_t moment = 0; moment < rounded_.size(); ++moment) {
        const Mat3 slope = space.slope_at(allowance.targets()[moment]);
        const Mat3& shape =
            shapes_.emplace_back(glm::transpose(slope) * allowance.shapes()[moment] * slope);
        effects_ += glm::sqrt(glm::abs(Vec3(shape[0][0], shape[1][1], shape[2][2])));
    }
    effects_ *= space.range().sides();
}

std::vector<Key> KeyChooser::choose(const Grid& grid, std::size_t most) {
    if (!round_targets(grid)) return {};
    std::vector<Key> keys{rounded_[0]};
    while (keys.back().moment + 1 < rounded_.size()) {
        if (!add_segment(grid, keys) || keys.size() > most) return {};
    }
    return keys;
}

std::vector<Key> KeyChooser::round_all(const Grid& grid) const {
    std::vector<Key> keys;
    for (Index moment = 0; moment < rounded_.size(); ++moment)
        keys.push_back(nearest_key(grid, moment, allowance_.targets()[moment]));
    return keys;
}

Key KeyChooser::nearest_key(const Grid& grid, Index moment, const Value& value) const {
    return grid.key_at(moment, grid.nearest(value, shapes_[moment]));
}

/// It starts where the last grid failed, so as to fail soon.
bool KeyChooser::round_targets(const Grid& grid) {
    for (std::size_t count = 0; count < rounded_.size(); ++count) {
        const auto moment = static_cast<Index>((hardest_ + count) % rounded_.size());
        const std::optional<Key> found = grid.find_near(
            nearest_key(grid, moment, allowance_.targets()[moment]), [&](const Key& key) {
                return allowance_.allows(timeline_.moments[moment], key.value);
            });
        if (!found) {
            hardest_ = moment;
            return false;
        }
        rounded_[moment] = *found;
    }
    return true;
}

bool KeyChooser::add_segment(const Grid& grid, std::vector<Key>& keys) const {
    const Index first = keys.back().moment;
    const Index length =
        std::min(runtime::segment_length, static_cast<Index>(rounded_.size() - 1 - first));
    if (const std::optional<Key> end = end_of_span(grid, keys.back(), first + length)) {
        keys.push_back(*end);
        return true;
    }
    std::array<Path, runtime::segment_length + 1> paths{Path{keys.back(), 0}};
    for (Index to = 1; to <= length; ++to) {
        for (Index from = 0; from < to; ++from) {
            Path& path = paths[from];
            if (path.count == no_index || path.count + 1 >= paths[to].count ||
                path.failures == most_failed_spans)
                continue;
            const std::optional<Key> end = end_of_span(grid, path.key, first + to);
            path.failures = end ? 0 : path.failures + 1;
            if (end) paths[to] = {*end, path.count + 1, from};
        }
    }
    if (paths[length].count == no_index) return false;
    keys.resize(keys.size() + paths[length].count);
    auto key = keys.rbegin();
    for (Index at = length; at > 0; at = paths[at].previous) *key++ = paths[at].key;
    return true;
}

std::optional<Key> KeyChooser::end_of_span(const Grid& grid, const Key& start, Index end) const {
    const Key& rounded = rounded_[end];
    const auto fits = [&](const Key& key) { return allows_span(start, key); };
    if (end == start.moment + 1) return grid.find_near(rounded, fits);
    if (hides_error(start, rounded)) return {};
    const Key fitted = nearest_key(grid, end, fitted_end(start, end));
    if (fits(fitted)) return fitted;
    if (fitted.numbers != rounded.numbers && fits(rounded)) return rounded;
    return {};
}

/// By least squares. It lies outside a curve, so that the chord errs to both sides of that.
Value KeyChooser::fitted_end(const Key& start, Index end) const {
    const std::vector<Value>& targets = allowance_.targets();
    const bool is_rotation = channel_.kind == Channel::Kind::rotation;
    const double begins = timeline_.time_of(start.moment);
    const double per_second = 1 / (timeline_.time_of(end) - begins);
    const bool is_flipped = is_rotation && glm::dot(start.value, targets[end]) < 0;
    const Value last = is_flipped ? -targets[end] : targets[end];
    Value pull(0);
    double weight = 1;
    for (Index moment = start.moment + 1; moment < end; ++moment) {
        const double share = (timeline_.time_of(moment) - begins) * per_second;
        const Value chord = start.value + (last - start.value) * share;
        // A quaternion's length and sign do not matter.
        const double length = is_rotation ? glm::dot(chord, targets[moment]) : 1;
        pull += (targets[moment] * length - chord) * share;
        weight += share * share;
    }
    const Value fitted = last + pull * (1 / weight);
    return is_rotation ? glm::normalize(fitted) : fitted;
}

/// Nlerp's angle has a second derivative of up to the cube of its arc, so between two checks it
/// leaves their chord by an eighth of that times the square of their gap. No child can undo that.
bool KeyChooser::hides_error(const Key& start, const Key& end) const {
    if (channel_.kind != Channel::Kind::rotation) return false;
    const double arc = std::sqrt(std::max(0.0, 2 - 2 * std::abs(glm::dot(start.value, end.value))));
    const double bulge = channel_.sensitivity * arc * arc * arc / 8;
    if (bulge <= hidden_error_) return false;
    double gap = 0;
    for (Index at = timeline_.moments[start.moment]; at < timeline_.moments[end.moment]; ++at)
        gap = std::max(gap, timeline_.checks[at + 1].time - timeline_.checks[at].time);
    gap /= timeline_.time_of(end.moment) - timeline_.time_of(start.moment);
    return bulge * gap * gap > hidden_error_;
}

bool KeyChooser::allows_span(const Key& start, const Key& end) const {
    const Index first = timeline_.moments[start.moment];
    const Index last = timeline_.moments[end.moment];
    if (!allowance_.allows(last, end.value)) return false;
    const double begins = timeline_.checks[first].time;
    const double per_second = 1 / (timeline_.checks[last].time - begins);
    const auto allows = [&](Index check) {
        const double share = (timeline_.checks[check].time - begins) * per_second;
        return allowance_.allows(check, channel_.between(start.value, end.value, share));
    };
    // A chord strays furthest about its middle.
    const Index middle = (first + last) / 2;
    for (Index check = middle; check > first; --check) {
        if (!allows(check)) return false;
    }
    for (Index check = middle + 1; check < last; ++check) {
        if (!allows(check)) return false;
    }
    return true;
}

}  // namespace sinew::pack

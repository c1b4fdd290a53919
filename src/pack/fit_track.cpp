#include "pack/fit_track.hpp"

#include "pack/choose_keys.hpp"

namespace sinew::pack {
namespace {

/// The search ends when this many grids in a row are no better.
constexpr int most_worse_grids = 2;

/// Gives a bit to the axis whose step matters most. Returns false if none can take it.
bool widen_coarsest_axis(glm::uvec3& widths, const Vec3& effects) {
    int coarsest = 0;
    double largest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double effect = effects[axis] / std::max((1U << widths[axis]) - 1, 1U);
        if (effect > largest && widths[axis] < runtime::widest_number)
            std::tie(coarsest, largest) = std::pair(axis, effect);
    }
    if (largest > 0) ++widths[coarsest];
    return largest > 0;
}

FittedTrack keyed_track(const Channel& channel, const Grid& grid, std::vector<Key> keys) {
    std::vector<Index> spans;
    for (Index key = 1; key < keys.size(); ++key) spans.resize(keys[key].moment, key - 1);
    spans.push_back(spans.back());
    return {&channel, {}, grid.record(), std::move(keys), std::move(spans)};
}

}  // namespace

Value FittedTrack::play(const Timeline& timeline, const Check& check) const {
    if (keys.empty()) return constant;
    const Key& start = keys[spans[check.moment]];
    const Key& end = keys[spans[check.moment] + 1];
    const double begins = timeline.time_of(start.moment);
    return channel->between(start.value, end.value,
                            (check.time - begins) / (timeline.time_of(end.moment) - begins));
}

FittedTrack fit_track(const Allowance& allowance, const Timeline& timeline, double hidden_error) {
    const Channel& channel = allowance.channel();
    const KeySpace space(channel, allowance.targets());
    for (const Value& constant : {channel.stored, space.middle()}) {
        std::size_t check = 0;
        while (check < timeline.checks.size() && allowance.allows(check, constant)) ++check;
        if (check == timeline.checks.size()) return {&channel, constant};
    }

    // The coarsest grid that fits is not always the smallest, since a wider key can save keys.
    KeyChooser chooser(allowance, space, timeline, hidden_error);
    FittedTrack best{&channel, space.middle()};
    std::size_t least_bits = SIZE_MAX;
    glm::uvec3 widths(0U);
    for (int worse = 0;
         worse < most_worse_grids && widen_coarsest_axis(widths, chooser.effects());) {
        const std::size_t key_width = widths.x + widths.y + widths.z;
        if ((least_bits - 1) / key_width <= timeline.segments()) break;
        if (!best.keys.empty()) ++worse;
        Grid grid(space, widths, 0, channel.target);
        std::vector<Key> keys = chooser.choose(grid, (least_bits - 1) / key_width);
        // Half a step inside the range, the steps are shorter. But a weight or a scale keeps the
        // ends, which are often 0 or 1.
        if (keys.empty() && best.keys.empty() &&
            (channel.kind == Channel::Kind::rotation ||
             channel.kind == Channel::Kind::translation)) {
            grid = Grid(space, widths, 0.5, channel.target);
            keys = chooser.choose(grid, SIZE_MAX);
        }
        if (keys.empty()) continue;
        worse = 0;
        least_bits = keys.size() * key_width;
        best = keyed_track(channel, grid, std::move(keys));
    }
    if (!best.keys.empty() || widths == glm::uvec3(0U)) return best;
    // Nothing fits, so this is as near as single precision comes.
    const Grid finest(space, widths, 0, channel.target);
    return keyed_track(channel, finest, chooser.round_all(finest));
}

}  // namespace sinew::pack

#include "pack/reduce_keys.hpp"

#include "animation/clip_time.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "pack/error_metric.hpp"
#include "pose/clip_queries.hpp"
#include "sinew/runtime/clip.hpp"

namespace sinew::pack {
namespace {

/// Keeps from each kept key the farthest that can be reached within `allowed` of the values.
template <class Item>
Keys<Item> reduced(const Keys<Item>& keys, double allowed) {
    if (keys.empty() || keys.interpolation == Interpolation::cubic) return keys;
    Keys<Item> chord{keys.interpolation, {0, 0}, {keys.values[0], keys.values[0]}};
    const auto reaches = [&](std::size_t from, std::size_t to) {
        chord.times = {keys.times[from], keys.times[to]};
        chord.values = {keys.values[from], keys.values[to]};
        for (std::size_t key = from + 1; key < to; ++key) {
            if (key_distance(sample(chord, keys.times[key]), keys.values[key]) > allowed)
                return false;
        }
        return true;
    };
    Keys<Item> kept{keys.interpolation, {keys.times[0]}, {keys.values[0]}};
    const auto is_still = [&](const Item& value) {
        return key_distance(value, keys.values[0]) <= allowed;
    };
    if (std::ranges::all_of(keys.values, is_still)) return kept;

    for (std::size_t from = 0; from + 1 < keys.times.size();) {
        const std::size_t to = farthest_key(from, keys.times.size(),
                                            [&](std::size_t key) { return reaches(from, key); });
        kept.times.push_back(keys.times[to]);
        kept.values.push_back(keys.values[to]);
        from = to;
    }
    return kept;
}

/// Each channel may move the surface by `budget` metres, over the root of how many add to it.
Clip reduced(const Character& character, const ErrorMetric& metric, Clip clip, double budget) {
    const auto reduce = [&](auto& keys, std::size_t target) {
        if (keys.empty()) return;
        const Channel& channel =
            *std::ranges::lower_bound(metric.channels(), target, {}, &Channel::target);
        keys = reduced(
            keys, budget / std::sqrt(channel.chain_length) / std::max(channel.sensitivity, 1e-12));
    };
    for (NodeTrack& track : clip.node_tracks) {
        const std::size_t first = std::size_t{track.node} * runtime::targets_per_node;
        reduce(track.translation, first);
        reduce(track.rotation, first + 1);
        reduce(track.scale, first + 2);
    }
    std::vector<std::size_t> first_morphs{character.nodes.size() * runtime::targets_per_node};
    for (const Mesh& mesh : character.meshes)
        first_morphs.push_back(first_morphs.back() + mesh.morphs.size());
    for (MorphTrack& track : clip.morph_tracks)
        reduce(track.weight, first_morphs[track.mesh] + track.morph);
    return clip;
}

/// Every key's time, and halfway between.
std::vector<double> check_times(const Clip& clip) {
    std::vector<double> times;
    std::span<const double> last;
    for_each_keys(clip, [&](const auto& keys) {
        if (!std::ranges::equal(keys.times, last))
            times.insert(times.end(), keys.times.begin(), keys.times.end());
        last = keys.times;
    });
    sort_moments(times);
    for (std::size_t at = 1, count = times.size(); at < count; ++at)
        times.push_back((times[at - 1] + times[at]) / 2);
    return times;
}

Clip reduce_clip(const Character& character, const Shells& shells, const Clip& clip,
                 double tolerance, const Report& report) {
    const ErrorMetric exact(character, shells, clip, report);
    const std::vector<double> times = check_times(clip);
    // Errors seldom all point one way, so it starts loose and tightens until the error fits.
    for (int attempt = 0; attempt < 16; ++attempt) {
        Clip candidate = reduced(character, exact, clip, 2 * tolerance * std::pow(0.7, attempt));
        const ErrorMetric rough(character, shells, candidate, report);
        const auto is_within = [&](double time) {
            return exact.worst_error(exact.pose_of(exact.values_at(time)),
                                     exact.pose_of(rough.values_at(time))) <= 0.98 * tolerance;
        };
        if (std::ranges::all_of(times, is_within)) return candidate;
    }
    return reduced(character, exact, clip, 0);
}

std::size_t count_keys(const Character& character) {
    std::size_t count = 0;
    for (const Clip& clip : character.clips)
        for_each_keys(clip, [&](const auto& keys) { count += keys.times.size(); });
    return count;
}

}  // namespace

std::size_t reduce_keys(Character& character, double tolerance, const Report& report) {
    const std::size_t before = count_keys(character);
    const Shells shells = make_shells(character, 1, true);
    std::vector<Clip> clips(character.clips.size());
    Progress progress(report, "reducing keyframes", clips.size());
    parallel_for(clips.size(), [&](std::size_t at) {
        clips[at] = reduce_clip(character, shells, character.clips[at], tolerance, report);
        progress.step();
    });
    character.clips = std::move(clips);
    return before - count_keys(character);
}

}  // namespace sinew::pack

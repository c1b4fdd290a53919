#include "check/diff/times.hpp"
#include "formats/gltf/filters.hpp"
#include "formats/gltf/key_fitter.hpp"
#include "formats/gltf/quantize.hpp"
#include "pack/error_metric.hpp"
#include "sinew/runtime/clip.hpp"

namespace sinew::gltf {
namespace {

/// Every key is checked, and this many frames of a clip at most.
constexpr double most_checked_frames = 20000;

/// Each channel may move the surface by `budget`, over the root of how many add to it.
QuantizedClip fit_channels(const Character& source, const pack::ErrorMetric& metric,
                           const Clip& clip, double budget) {
    const auto allowed = [&](std::size_t target) {
        const auto channel =
            std::ranges::lower_bound(metric.channels(), target, {}, &pack::Channel::target);
        if (channel == metric.channels().end() || channel->target != target) return 0.0;
        return budget / std::sqrt(channel->chain_length) / std::max(channel->sensitivity, 1e-12);
    };
    // What is scaled to nothing allows any error, but a game may scale it up.
    constexpr double coarsest = 0.02;
    QuantizedClip made{clip};
    KeyFitter fitter(clip);
    for (auto& [node, translation, rotation, scale] : made.clip.node_tracks) {
        const std::size_t first = std::size_t{node} * runtime::targets_per_node;
        const Transform& stored = source.nodes[node].local;
        fitter.fit(translation, stored.translation, allowed(first));
        made.rotation_bits[node] =
            fitter.fit(rotation, stored.rotation, std::min(coarsest, allowed(first + 1)));
        fitter.fit(scale, stored.scale, allowed(first + 2));
    }
    std::size_t first = source.nodes.size() * runtime::targets_per_node;
    for (Index mesh = 0; mesh < source.meshes.size(); ++mesh) {
        const std::vector<Morph>& morphs = source.meshes[mesh].morphs;
        std::vector<KeyFitter::MorphKeys> together;
        for (MorphTrack& track : made.clip.morph_tracks) {
            if (track.mesh != mesh || track.weight.empty()) continue;
            together.push_back({&track.weight, morphs[track.morph].weight,
                                std::min(coarsest, allowed(first + track.morph))});
        }
        fitter.fit(together);
        first += morphs.size();
    }
    return made;
}

template <class Item>
bool holds_only(const Keys<Item>& keys, const Item& value) {
    return keys.values.size() == 1 && keys.values[0] == value;
}

/// The clip as a player will have it.
Clip as_played(const Character& source, QuantizedClip made) {
    for (NodeTrack& track : made.clip.node_tracks) {
        if (holds_only(track.rotation, source.nodes[track.node].local.rotation)) continue;
        const int bits = made.rotation_bits.at(track.node);
        for (Quat& key : track.rotation.values) key = round_rotation(key, bits);
        for (auto* slopes : {&track.rotation.in_slopes, &track.rotation.out_slopes}) {
            for (Quat& slope : *slopes) slope = round_to_grid(slope, 1 - bits);
        }
    }
    return std::move(made.clip);
}

/// What has no channel keeps the value of its node or its mesh.
void drop_stored_channels(const Character& source, Clip& clip) {
    for (auto& [node, translation, rotation, scale] : clip.node_tracks) {
        const Transform& stored = source.nodes[node].local;
        if (holds_only(translation, stored.translation)) translation = {};
        if (holds_only(rotation, stored.rotation)) rotation = {};
        if (holds_only(scale, stored.scale)) scale = {};
    }
    std::erase_if(clip.morph_tracks, [&](const MorphTrack& track) {
        return holds_only(track.weight, source.meshes[track.mesh].morphs[track.morph].weight);
    });
}

}  // namespace

QuantizedClip quantize_clip(const Character& source, const pack::Shells& shells, const Clip& clip,
                            double tolerance, const Report& report) {
    const pack::ErrorMetric exact(source, shells, clip, report);
    const double frame_share = std::min(1.0, most_checked_frames / count_frames({&clip, &clip}));
    const auto is_within = [&](const QuantizedClip& candidate) {
        const Clip played = as_played(source, candidate);
        const pack::ErrorMetric rough(source, shells, played, report);
        return std::ranges::all_of(
            comparison_times({&clip, &played}, frame_share), [&](double time) {
                return exact.worst_error(exact.pose_of(exact.values_at(time)),
                                         exact.pose_of(rough.values_at(time))) <= tolerance;
            });
    };
    // Errors seldom all point one way, so it starts loose and tightens until the error fits.
    constexpr int attempts = 24;
    double budget = 2 * tolerance;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        QuantizedClip candidate = fit_channels(source, exact, clip, budget);
        if (is_within(candidate)) {
            drop_stored_channels(source, candidate.clip);
            return candidate;
        }
        budget *= attempt < attempts / 2 ? 0.85 : 0.5;
    }
    return {clip};
}

}  // namespace sinew::gltf

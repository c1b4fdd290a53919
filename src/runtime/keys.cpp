#include "runtime/keys.hpp"

#include <cmath>
#include <cstring>

#include "runtime/checker.hpp"
#include "runtime/hierarchy.hpp"
#include "sinew/runtime/animation.hpp"

namespace sinew::runtime {
namespace {

Float3 read_key(const ClipView& clip, const Track& track, std::uint32_t bit) {
    const auto next_number = [&](std::uint32_t width) {
        std::uint32_t word = 0;
        std::memcpy(&word, clip.keys.data() + bit / 8, sizeof word);
        word = (word >> (bit % 8)) & ((1U << width) - 1);
        bit += width;
        return static_cast<float>(word);
    };
    return {track.low.x + next_number(track.widths[0]) * track.step.x,
            track.low.y + next_number(track.widths[1]) * track.step.y,
            track.low.z + next_number(track.widths[2]) * track.step.z};
}

/// Undoes `xyz / (1 + w)`, the stereographic projection. Unlike dropping `w`, that is as precise
/// for one rotation as for any other.
Float4 unprojected(const Float3& key) {
    const float scale = 2 / (1 + key.x * key.x + key.y * key.y + key.z * key.z);
    return {key.x * scale, key.y * scale, key.z * scale, scale - 1};
}

float dot(const Float4& a, const Float4& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

Float4 weighted_sum(const Float4& a, float of_a, const Float4& b, float of_b) {
    return {a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
            a.w * of_a + b.w * of_b};
}

/// The item of `items` that sets `target`, or null.
template <class Item>
const Item* find_target(std::span<const Item> items, std::uint32_t target) {
    const auto found = std::ranges::lower_bound(items, target, {}, &Item::target);
    return found != items.end() && found->target == target ? &*found : nullptr;
}

template <class Item>
bool check_targets(Checker& checker, std::span<const Item> items, std::uint64_t least,
                   std::uint64_t end) {
    for (const Item& item : items) {
        if (!checker.require(item.target >= least && item.target < end, item.target)) return false;
        least = item.target + std::uint64_t{1};
    }
    return true;
}

bool check_tracks(Checker& checker, const Clip& clip, std::uint64_t node_targets,
                  std::uint64_t all_targets) {
    const std::span<const Track> tracks = clip.tracks.span();
    if (!checker.require(
            clip.rotation_tracks <= clip.node_tracks && clip.node_tracks <= tracks.size(),
            clip.node_tracks))
        return false;
    for (std::size_t index = 0; index < tracks.size(); ++index) {
        const Track& track = tracks[index];
        const auto [x, y, z] = track.widths;
        const bool turns = track.target < node_targets && track.target % targets_per_node == 1;
        if (!checker.require(std::max({x, y, z}) <= widest_number && x + y + z == track.key_width &&
                                 turns == (index < clip.rotation_tracks),
                             track))
            return false;
    }
    const std::span<const Track> of_nodes = tracks.first(clip.node_tracks);
    return check_targets(checker, of_nodes.first(clip.rotation_tracks), 0, node_targets) &&
           check_targets(checker, of_nodes.subspan(clip.rotation_tracks), 0, node_targets) &&
           check_targets(checker, tracks.subspan(clip.node_tracks), node_targets, all_targets);
}

bool check_keys(Checker& checker, const Clip& clip) {
    if (!checker.require(clip.moments.size() >= 2, clip.moments)) return false;
    float earlier = -1;
    for (const float& moment : clip.moments) {
        if (!checker.require(moment > earlier && std::isfinite(moment), moment)) return false;
        earlier = moment;
    }
    const std::uint64_t segments = (clip.moments.size() - 2) / segment_length + 1;
    if (!checker.require(clip.segments.size() == segments * clip.tracks.size(), clip.segments))
        return false;
    for (std::size_t index = 0; index < clip.segments.size(); ++index) {
        const SegmentKeys& keys = clip.segments[index];
        const std::uint64_t width = clip.tracks[index % clip.tracks.size()].key_width;
        const std::uint64_t end_bit = keys.first_bit + (std::popcount(keys.moments) + 1) * width;
        if (!checker.require((keys.moments & 1U) != 0 && end_bit < no_index &&
                                 end_bit / 8 + key_padding <= clip.keys.size(),
                             keys))
            return false;
    }
    return true;
}

}  // namespace

Float4 sample_track(const ClipView& clip, const Cursor& cursor, std::size_t index) {
    const Track& track = clip.tracks[index];
    const KeyPair keys = cursor.keys_around(index, track.key_width);
    const Float3 from = read_key(clip, track, keys.first_bit);
    const Float3 to = read_key(clip, track, keys.first_bit + track.key_width);
    const float share = (cursor.seconds() - keys.start) / (keys.end - keys.start);
    if (index >= clip.rotation_tracks) {
        return {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
                from.z + (to.z - from.z) * share, 0};
    }
    const Float4 a = unprojected(from);
    const Float4 b = unprojected(to);
    const Float4 sum = weighted_sum(a, 1 - share, b, dot(a, b) < 0 ? -share : share);
    const float length = std::sqrt(dot(sum, sum));
    return {sum.x / length, sum.y / length, sum.z / length, sum.w / length};
}

Transform sample_node(const Asset& asset, const Clip& clip, float seconds, std::uint32_t node) {
    if (node >= asset.parents.size()) return {};
    if (!owns(asset, clip)) return asset.stored_locals[node];
    const std::span<const Track> of_nodes = clip.tracks.span().first(clip.node_tracks);
    const auto apply = [&](std::uint32_t part, std::span<const Track> tracks, Float4& value) {
        const std::uint32_t target = node * targets_per_node + part;
        if (const Track* track = find_target(tracks, target)) {
            value = sample_track(clip, Cursor(clip, seconds),
                                 static_cast<std::size_t>(track - clip.tracks.data()));
        } else if (const Constant* constant = find_target(clip.constants.span(), target)) {
            value = constant->value;
        }
    };
    Transform local = asset.stored_locals[node];
    apply(0, of_nodes.subspan(clip.rotation_tracks), local.translation);
    apply(1, of_nodes.first(clip.rotation_tracks), local.rotation);
    apply(2, of_nodes.subspan(clip.rotation_tracks), local.scale);
    return local;
}

bool check_clip(Checker& checker, const Asset& asset, const Clip& clip) {
    const std::uint64_t node_targets = std::uint64_t{asset.parents.count} * targets_per_node;
    const std::uint64_t all_targets = node_targets + asset.stored_morph_weights.size();
    return checker.holds(clip.name) && checker.holds(clip.tracks) &&
           checker.holds(clip.constants) && checker.holds(clip.moments) &&
           checker.holds(clip.segments) && checker.holds(clip.keys) &&
           checker.require(clip.duration >= 0 && std::isfinite(clip.duration), clip.duration) &&
           check_targets(checker, clip.constants.span(), 0, all_targets) &&
           check_tracks(checker, clip, node_targets, all_targets) &&
           (clip.tracks.empty() || check_keys(checker, clip));
}

}  // namespace sinew::runtime

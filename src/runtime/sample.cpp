#include <cstring>

#include "runtime/keys.hpp"
#include "sinew/runtime/animation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/sample.cpp"
#include <hwy/foreach_target.h>

#include "runtime/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

/// A track in each lane.
struct Tracks {
    Lanes4 low;
    Lanes4 step;  ///< Its `w` holds the widths.

    template <int Byte>
    [[nodiscard]] HWY_INLINE WordLanes width() const {
        return hn::ShiftRight<8 * Byte>(hn::BitCast(Words(), step.w)) & hn::Set(Words(), 0xFF);
    }
};

/// The 96 bits from a key's first byte on, in each lane.
struct BitQueue {
    WordLanes first, second, third;

    /// `count` is below 32.
    HWY_INLINE void skip(WordLanes count) {
        // In two steps, since a shift by 32 is undefined.
        const WordLanes rest = hn::Set(Words(), 31) - count;
        first = (first >> count) | (hn::ShiftLeft<1>(second) << rest);
        second = (second >> count) | (hn::ShiftLeft<1>(third) << rest);
        third = third >> count;
    }

    HWY_INLINE FloatLanes take(WordLanes width) {
        const WordLanes one = hn::Set(Words(), 1);
        const WordLanes number = first & ((one << width) - one);
        skip(width);
        return hn::ConvertTo(Floats(), hn::BitCast(hn::RebindToSigned<Floats>(), number));
    }
};

HWY_INLINE Lanes3 read_keys(const Tracks& tracks, const Lanes4& bytes, WordLanes first_bit) {
    const Words d;
    BitQueue bits{hn::BitCast(d, bytes.x), hn::BitCast(d, bytes.y), hn::BitCast(d, bytes.z)};
    bits.skip(first_bit & hn::Set(d, 7));
    return {hn::MulAdd(bits.take(tracks.width<0>()), tracks.step.x, tracks.low.x),
            hn::MulAdd(bits.take(tracks.width<1>()), tracks.step.y, tracks.low.y),
            hn::MulAdd(bits.take(tracks.width<2>()), tracks.step.z, tracks.low.z)};
}

/// As `sample_track` does it, but with no division. A key `p` is the quaternion
/// `(p, (1 - p.p) / 2)`, whose length is `(1 + p.p) / 2`, so each is scaled by the other's length.
HWY_INLINE Lanes4 turn_between(const Lanes3& from, const Lanes3& to, FloatLanes share) {
    const Floats d;
    const FloatLanes one = hn::Set(d, 1);
    const FloatLanes half = hn::Set(d, 0.5F);
    const FloatLanes from_w = hn::NegMulAdd(dot(from, from), half, half);
    const FloatLanes to_w = hn::NegMulAdd(dot(to, to), half, half);
    const FloatLanes of_from = (one - share) * (one - to_w);
    const FloatLanes of_to =
        hn::CopySignToAbs(share * (one - from_w), hn::MulAdd(from_w, to_w, dot(from, to)));
    const Lanes3 axis{hn::MulAdd(from.x, of_from, to.x * of_to),
                      hn::MulAdd(from.y, of_from, to.y * of_to),
                      hn::MulAdd(from.z, of_from, to.z * of_to)};
    const FloatLanes w = hn::MulAdd(from_w, of_from, to_w * of_to);
    const FloatLanes scale = reciprocal_root(hn::MulAdd(w, w, dot(axis, axis)));
    return {axis.x * scale, axis.y * scale, axis.z * scale, w * scale};
}

/// The keys of a run of tracks. They are all found before any is read as a vector, which would
/// otherwise wait for the stores that made it.
struct FoundKeys {
    static constexpr std::size_t most = 128;

    HWY_ALIGN std::uint32_t first_bits[most];
    HWY_ALIGN float starts[most];
    HWY_ALIGN float ends[most];
};

/// The two keys of each of a vector of tracks, and how far the time is from one to the other.
struct KeyLanes {
    Lanes3 from;
    Lanes3 to;
    FloatLanes share;
};

/// The tracks are `first` and those after it. Their keys are at `found_at` and after.
HWY_INLINE KeyLanes read_lanes(const Clip& clip, float seconds, const FoundKeys& found,
                               std::size_t found_at, std::size_t first) {
    const Floats d;
    const Track* records = clip.tracks.data() + first;
    const std::uint8_t* keys = clip.keys.data();
    const std::uint32_t* first_bits = found.first_bits + found_at;
    const Tracks tracks{load_records([&](std::size_t lane) { return &records[lane].low; }),
                        load_records([&](std::size_t lane) { return &records[lane].step; })};
    const WordLanes first_bit = hn::Load(Words(), first_bits);
    const Lanes4 earlier =
        load_records([&](std::size_t lane) { return keys + first_bits[lane] / 8; });
    const Lanes4 later = load_records(
        [&](std::size_t lane) { return keys + (first_bits[lane] + records[lane].key_width) / 8; });
    const FloatLanes start = hn::Load(d, found.starts + found_at);
    return {read_keys(tracks, earlier, first_bit),
            read_keys(tracks, later, first_bit + tracks.width<3>()),
            (all(seconds) - start) / (hn::Load(d, found.ends + found_at) - start)};
}

HWY_INLINE void interpolate_lanes(const Clip& clip, const KeyLanes& keys, std::size_t first,
                                  Float4* targets) {
    const auto& [from, to, share] = keys;
    const Track* records = clip.tracks.data() + first;
    Lanes4 values = turn_between(from, to, share);
    if (first + lane_count > clip.rotation_tracks) {
        const auto turns = hn::FirstN(
            Floats(), clip.rotation_tracks - std::min<std::size_t>(first, clip.rotation_tracks));
        values = {hn::IfThenElse(turns, values.x, hn::MulAdd(to.x - from.x, share, from.x)),
                  hn::IfThenElse(turns, values.y, hn::MulAdd(to.y - from.y, share, from.y)),
                  hn::IfThenElse(turns, values.z, hn::MulAdd(to.z - from.z, share, from.z)),
                  hn::IfThenElseZero(turns, values.w)};
    }
    store_records(values, [&](std::size_t lane) { return targets + records[lane].target; });
}

}  // namespace

void sample_node_tracks(const Clip& clip, const Cursor& place, Float4* targets) {
    const Cursor cursor = place;
    const Track* tracks = clip.tracks.data();
    const std::size_t total = clip.node_tracks;
    FoundKeys found;
    const auto find = [&](std::size_t at, std::size_t track) {
        const KeyPair keys = cursor.keys_around(track, tracks[track].key_width);
        found.first_bits[at] = keys.first_bit;
        found.starts[at] = keys.start;
        found.ends[at] = keys.end;
    };

    // A last vector that would not be full steps back over tracks that are done already.
    if (total >= lane_count) {
        for (std::size_t first = 0; first < total; first += FoundKeys::most) {
            const std::size_t count = std::min(FoundKeys::most, total - first);
            const auto track_at = [&](std::size_t at) {
                return std::min(first + at, total - lane_count);
            };
            for (std::size_t at = 0; at < count; at += lane_count) {
                for (std::size_t lane = 0; lane < lane_count; ++lane)
                    find(at + lane, track_at(at) + lane);
            }
            // Short loops let the processor work on several vectors at once.
            KeyLanes keys[FoundKeys::most / lane_count];
            for (std::size_t at = 0; at < count; at += lane_count)
                keys[at / lane_count] = read_lanes(clip, cursor.seconds(), found, at, track_at(at));
            for (std::size_t at = 0; at < count; at += lane_count)
                interpolate_lanes(clip, keys[at / lane_count], track_at(at), targets);
        }
        return;
    }
    for (std::size_t track = 0; track < total; ++track)
        targets[tracks[track].target] = sample_track(clip, cursor, track);
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {

HWY_EXPORT(sample_node_tracks);

bool stored_pose(const Asset& asset, Pose pose) {
    if (pose.locals.size() < asset.stored_locals.size() ||
        pose.morph_weights.size() < asset.stored_morph_weights.size())
        return false;
    // This uses the processor's widest stores, which a plain loop does not.
    if (!asset.stored_locals.empty())
        std::memcpy(pose.locals.data(), asset.stored_locals.data(),
                    asset.stored_locals.size_bytes());
    std::ranges::copy(asset.stored_morph_weights, pose.morph_weights.begin());
    return true;
}

bool sample(const Asset& asset, const Clip& clip, float seconds, Pose pose) {
    if (!stored_pose(asset, pose)) return false;
    static_assert(sizeof(Transform) == targets_per_node * sizeof(Float4));
    auto* targets = reinterpret_cast<Float4*>(pose.locals.data());
    const std::size_t first_morph = asset.parents.size() * targets_per_node;
    for (const Constant& constant : clip.constants) {
        if (constant.target < first_morph) {
            targets[constant.target] = constant.value;
        } else {
            pose.morph_weights[constant.target - first_morph] = constant.value.x;
        }
    }
    if (clip.tracks.empty()) return true;

    const Cursor cursor(clip, seconds);
    HWY_DYNAMIC_DISPATCH(sample_node_tracks)(clip, cursor, targets);
    for (std::size_t track = clip.node_tracks; track < clip.tracks.size(); ++track) {
        pose.morph_weights[clip.tracks[track].target - first_morph] =
            sample_track(clip, cursor, track).x;
    }
    return true;
}

}  // namespace sinew::runtime
#endif

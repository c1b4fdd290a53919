#include <cstring>

#include "ratio/first_release.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ratio/first_sample.cpp"
#include <hwy/foreach_target.h>

#include "runtime/keys-inl.hpp"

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

/// For a number of one significant bit, or with a clear bit below its highest, where that bit is.
HWY_INLINE WordLanes bit_number(FloatLanes number) {
    const WordLanes biased = hn::ShiftRight<23>(hn::BitCast(Words(), hn::Abs(number)));
    return biased - hn::Set(Words(), 127);
}

/// From `segment_length` numbers. This is far quicker than a gather.
HWY_INLINE FloatLanes search_table(const float* table, WordLanes place) {
    const Floats d;
    const WordLanes lane = place & hn::Set(Words(), lane_count - 1);
    const auto order = hn::IndicesFromVec(d, lane);
    FloatLanes found = hn::TableLookupLanes(hn::LoadU(d, table), order);
    for (std::uint32_t first = lane_count; first < segment_length; first += lane_count) {
        found = hn::IfThenElse(hn::RebindMask(d, place - lane == hn::Set(Words(), first)),
                               hn::TableLookupLanes(hn::LoadU(d, table + first), order), found);
    }
    return found;
}

/// The two keys of each of a vector of tracks, and how far the time is from one to the other.
struct KeyLanes {
    Lanes3 from;
    Lanes3 to;
    FloatLanes share;
};

/// As `Cursor::keys_around` finds them, for track `first` and those after it.
HWY_INLINE KeyLanes read_lanes(const ClipView& clip, const Cursor& cursor, std::size_t first) {
    const Words d;
    const WordLanes one = hn::Set(d, 1);
    const Segment& segment = cursor.segment();
    const Track* records = clip.tracks.data() + first;
    const Tracks tracks{load_records([&](std::size_t lane) { return &records[lane].low; }),
                        load_records([&](std::size_t lane) { return &records[lane].step; })};
    WordLanes moments;
    WordLanes segment_bit;
    hn::LoadInterleaved2(d, &segment.keys[first].moments, moments, segment_bit);

    const WordLanes before = moments & hn::Set(d, segment.passed);
    const WordLanes later_bit = segment_bit + hn::PopulationCount(before) * tracks.width<3>();
    const WordLanes earlier_bit = later_bit - tracks.width<3>();
    const auto keys_at = [&](WordLanes bit) HWY_ATTR {
        HWY_ALIGN std::uint32_t bytes[lane_count];
        hn::Store(hn::ShiftRight<3>(bit), d, bytes);
        const std::uint8_t* keys = clip.keys.data();
        return read_keys(tracks, load_records([&](std::size_t lane) { return keys + bytes[lane]; }),
                         bit);
    };

    // Half of `before` is not negative, and the half that is added stands for moment 0.
    const WordLanes halved = hn::ShiftRight<1>(hn::AndNot(hn::ShiftRight<1>(before), before));
    const WordLanes last_before = bit_number(to_floats(halved) + all(0.5F)) + one;
    const WordLanes after = moments ^ before;
    const WordLanes first_after =
        hn::Min(bit_number(to_floats(after & (hn::Zero(d) - after))), hn::Set(d, segment.length));
    const FloatLanes start = search_table(segment.moments, last_before);
    const FloatLanes end = search_table(segment.moments + 1, first_after - one);
    return {keys_at(earlier_bit), keys_at(later_bit),
            (all(cursor.seconds()) - start) / (end - start)};
}

HWY_INLINE void interpolate_lanes(const ClipView& clip, const KeyLanes& keys, std::size_t first,
                                  Float4* targets) {
    const auto& [from, to, share] = keys;
    const Track* records = clip.tracks.data() + first;
    Lanes4 values = turn_between(from, to, share);
    values = scaled4(values, reciprocal_root(dot(values, values)));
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

HWY_INLINE void put_untracked(const Asset& asset, const ClipView& clip, Float4* targets) {
    std::memcpy(targets, asset.stored_locals.data(), asset.stored_locals.size_bytes());
    for (const auto& [value, target] : clip.constants) {
        if (target < asset.parents.size() * targets_per_node) targets[target] = value;
    }
}

}  // namespace

void sample_by_vector(const Asset& asset, const Clip& whole, float seconds, Float4* targets) {
    const ClipView clip(whole);
    const std::size_t total = clip.node_tracks;
    if (total == 0) return put_untracked(asset, clip, targets);
    const Cursor cursor(clip, seconds);
    if (total < lane_count || !suits_vectors(clip)) {
        put_untracked(asset, clip, targets);
        for (std::size_t track = 0; track < total; ++track)
            targets[clip.tracks[track].target] = sample_track(clip, cursor, track);
        return;
    }

    // Each vector is read a turn early, so that the processor has other work while it waits. A last
    // one that would not be full steps back over tracks that are done already.
    KeyLanes keys = read_lanes(clip, cursor, 0);
    put_untracked(asset, clip, targets);
    std::size_t first = 0;
    while (first + lane_count < total) {
        const std::size_t next = std::min(first + lane_count, total - lane_count);
        const KeyLanes later = read_lanes(clip, cursor, next);
        interpolate_lanes(clip, keys, first, targets);
        keys = later;
        first = next;
    }
    interpolate_lanes(clip, keys, first, targets);
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {
namespace {

HWY_EXPORT(sample_by_vector);

void dispatch_sample(const Asset& asset, const Clip& clip, float seconds, const Pose& pose) {
    HWY_DYNAMIC_DISPATCH(sample_by_vector)
    (asset, clip, seconds, reinterpret_cast<Float4*>(pose.locals.data()));
}

}  // namespace
}  // namespace sinew::runtime

void sinew::bench::first_sample(const runtime::Asset& asset, const runtime::Clip& clip,
                                float seconds, const runtime::Pose& pose) {
    runtime::dispatch_sample(asset, clip, seconds, pose);
}
#endif

// Compiled once for each SIMD target, so the guard toggles as Highway asks.
#if defined(SINEW_RUNTIME_TRACKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_RUNTIME_TRACKS_INL
#undef SINEW_RUNTIME_TRACKS_INL
#else
#define SINEW_RUNTIME_TRACKS_INL
#endif

#include "runtime/keys-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {

/// A vector that waits in memory between two steps. Unlike a vector, it needs no constructor.
template <class Tag>
struct Kept {
    [[nodiscard]] HWY_INLINE hn::Vec<Tag> get() const { return hn::Load(Tag(), lanes); }
    HWY_INLINE void set(hn::Vec<Tag> vector) { hn::Store(vector, Tag(), lanes); }

    HWY_ALIGN hn::TFromD<Tag> lanes[lane_count];
};

struct Kept3 {
    [[nodiscard]] HWY_INLINE Lanes3 get() const { return {x.get(), y.get(), z.get()}; }

    HWY_INLINE void set(const Lanes3& vector) {
        x.set(vector.x);
        y.set(vector.y);
        z.set(vector.z);
    }

    Kept<Floats> x, y, z;
};

/// Where the earlier key of a pair and the later start.
struct KeyBits {
    /// `before` has the segment's moments with a key, up to the cursor.
    HWY_INLINE void set(WordLanes segment_bit, WordLanes before, WordLanes key_width) {
        const WordLanes later = segment_bit + hn::PopulationCount(before) * key_width;
        bits[0].set(later - key_width);
        bits[1].set(later);
        bytes[0].set(hn::ShiftRight<3>(later - key_width));
        bytes[1].set(hn::ShiftRight<3>(later));
    }

    [[nodiscard]] HWY_INLINE Lanes3 read(std::size_t which, const std::uint8_t* keys,
                                         WordLanes widths, const Lanes3& low,
                                         const Lanes3& step) const {
        const auto [x, y, z] = read_numbers(
            load_records([&](std::size_t lane) { return keys + bytes[which].lanes[lane]; }),
            bits[which].get(), widths);
        return {hn::MulAdd(x, step.x, low.x), hn::MulAdd(y, step.y, low.y),
                hn::MulAdd(z, step.z, low.z)};
    }

    Kept<Words> bits[2];
    Kept<Words> bytes[2];
};

/// A track in each lane, on its way from a clip to a pose. Each step works on the last one's
/// result.
class TrackLanes {
public:
    /// `track_of` gives the number of the track in each lane, and `keys` is in the lanes' order.
    template <class Index>
    HWY_INLINE void find_keys(const ClipView& clip, const Cursor& cursor, const Index& track_of,
                              const SegmentKeys* keys, Float4* pose) {
        const Words d;
        const Track* tracks = clip.tracks.data();
        const Lanes4 lows =
            load_records([&](std::size_t lane) { return &tracks[track_of(lane)].low; });
        const Lanes4 steps =
            load_records([&](std::size_t lane) { return &tracks[track_of(lane)].step; });
        WordLanes moments;
        WordLanes segment_bit;
        hn::LoadInterleaved2(d, &keys->moments, moments, segment_bit);
        const WordLanes before = moments & hn::Set(d, cursor.segment().passed);

        low_.set(xyz(lows));
        step_.set(xyz(steps));
        targets_.set(hn::BitCast(d, lows.w));
        widths_.set(hn::BitCast(d, steps.w));
        bits_.set(segment_bit, before, hn::ShiftRight<24>(hn::BitCast(d, steps.w)));
        const float* times = cursor.segment().moments;
        const WordLanes after = (moments ^ before) | hn::Set(d, end_bit(cursor.segment()));
        const FloatLanes start = look_up(times, last_moment(before));
        elapsed_.set(all(cursor.seconds()) - start);
        interval_.set(look_up(times + 1, moment_before_first(after)) - start);

        const std::size_t rotations = clip.rotation_tracks;
        rotations_ = track_of(lane_count - 1) < rotations
                         ? lane_count
                         : rotations - std::min(track_of(0), rotations);
        keys_ = clip.keys.data();
        pose_ = pose;
    }

    HWY_INLINE void read_keys() {
        share_.set(elapsed_.get() / interval_.get());
        from_.set(bits_.read(0, keys_, widths_.get(), low_.get(), step_.get()));
        to_.set(bits_.read(1, keys_, widths_.get(), low_.get(), step_.get()));
    }

    HWY_INLINE void interpolate() {
        const Lanes3 from = from_.get();
        const Lanes3 to = to_.get();
        const auto keep = [&](const Lanes3& vector, FloatLanes w) HWY_ATTR {
            value_.set(vector);
            value_w_.set(w);
        };
        if (rotations_ == 0) return keep(line_between(from, to, share_.get()), all(0.0F));
        const Lanes4 rotation = turn_between(from, to, share_.get());
        square_.set(dot(rotation, rotation));
        if (rotations_ == lane_count) return keep(xyz(rotation), rotation.w);
        const auto is_rotation = hn::FirstN(Floats(), rotations_);
        keep(choose(is_rotation, xyz(rotation), line_between(from, to, share_.get())),
             hn::IfThenElseZero(is_rotation, rotation.w));
    }

    template <class Places>
    HWY_INLINE void put(Places places) const {
        FloatLanes factor = rotations_ == 0 ? all(1.0F) : reciprocal_root(square_.get());
        if (rotations_ < lane_count)
            factor = hn::IfThenElse(hn::FirstN(Floats(), rotations_), factor, all(1.0F));
        Float4* pose = pose_;
        const auto [x, y, z] = value_.get();
        store_records(scaled4({x, y, z, value_w_.get()}, factor),
                      [&](std::size_t lane) { return pose + places[targets_.lanes[lane]]; });
    }

private:
    Kept3 low_, step_;
    Kept<Words> targets_, widths_;
    KeyBits bits_;
    Kept<Floats> elapsed_, interval_, share_;
    Kept3 from_, to_, value_;
    Kept<Floats> value_w_;
    Kept<Floats> square_;  ///< Of a rotation's length.
    const std::uint8_t* keys_;
    Float4* pose_;
    std::size_t rotations_;  ///< The first lanes hold these.
};

/// Samples tracks, of one clip or of several. Each step waits long for the one before it, so a step
/// is done for many vectors before the next starts. `Places` maps a target to its index in a pose.
template <class Places>
class TrackQueue {
public:
    HWY_INLINE explicit TrackQueue(Places places) : places_(places) {}

    /// Tracks 0 to `count`. They are in `pose` after `flush`, or sooner.
    HWY_INLINE void add(const ClipView& clip, const Cursor& cursor, std::size_t count,
                        Float4* pose) {
        if (count <= 2 || !suits_vectors(clip)) {
            for (std::size_t track = 0; track < count; ++track)
                pose[places_[clip.tracks[track].target]] = sample_track(clip, cursor, track);
            return;
        }

        const SegmentKeys* keys = cursor.segment().keys;
        if (count < lane_count) {
            // Spare lanes repeat the last track.
            const auto track_of = [&](std::size_t lane) { return std::min(lane, count - 1); };
            SegmentKeys repeated[lane_count];
            for (std::size_t lane = 0; lane < lane_count; ++lane)
                repeated[lane] = keys[track_of(lane)];
            if (count_ == room) flush();
            return waiting_[count_++].find_keys(clip, cursor, track_of, repeated, pose);
        }
        // A last vector that would not be full steps back over tracks that are done already.
        for (std::size_t done = 0; done < count;) {
            if (count_ == room) flush();
            std::size_t next = count_;
            for (; done < count && next < room; done += lane_count) {
                const std::size_t first = std::min(done, count - lane_count);
                const auto track_of = [first](std::size_t lane) { return first + lane; };
                waiting_[next++].find_keys(clip, cursor, track_of, keys + first, pose);
            }
            count_ = next;
        }
    }

    HWY_NOINLINE HWY_FLATTEN void flush() {
        const std::span waiting(waiting_, count_);
        const Places places = places_;
        for (TrackLanes& tracks : waiting) tracks.read_keys();
        for (TrackLanes& tracks : waiting) tracks.interpolate();
        for (const TrackLanes& tracks : waiting) tracks.put(places);
        count_ = 0;
    }

private:
    static constexpr std::size_t room = 96 / std::max<std::size_t>(lane_count, 4);

    TrackLanes waiting_[room];
    std::size_t count_ = 0;
    Places places_;
};

/// For a pose, wide vectors are quicker than `memcpy`, which takes long to start.
HWY_INLINE void copy_parts(const Float4* from, std::size_t count, Float4* to) {
    if (lane_count <= 4 || count < lane_count) {
        std::copy_n(from, count, to);
        return;
    }
    const auto copy = [&](std::size_t first, std::size_t vectors) HWY_ATTR {
        for (std::size_t at = 0; at < vectors * lane_count; at += lane_count)
            hn::StoreU(hn::LoadU(Floats(), reinterpret_cast<const float*>(from) + first + at),
                       Floats(), reinterpret_cast<float*>(to) + first + at);
    };
    // Stores are quicker where they are aligned, as all but those at the ends are.
    const std::size_t last = 4 * (count - lane_count);
    copy(0, 1);
    const std::size_t aligned = lane_count - reinterpret_cast<std::uintptr_t>(to) / 4 % lane_count;
    for (std::size_t first = aligned; first < last; first += 4 * lane_count) copy(first, 4);
    copy(last, 4);
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

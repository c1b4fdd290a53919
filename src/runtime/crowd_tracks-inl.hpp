// Compiled once for each SIMD target, so the guard toggles as Highway asks.
#if defined(SINEW_RUNTIME_CROWD_TRACKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_RUNTIME_CROWD_TRACKS_INL
#undef SINEW_RUNTIME_CROWD_TRACKS_INL
#else
#define SINEW_RUNTIME_CROWD_TRACKS_INL
#endif

#include "runtime/tracks-inl.hpp"
#include "sinew/runtime/math.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {

/// Samples a clip that suits vectors at a different time in each lane. As in a `TrackQueue`, each
/// step is done for many tracks before the next starts.
class CrowdSampler {
public:
    HWY_INLINE CrowdSampler(const ClipView& clip, const float (&times)[lane_count]) : clip_(clip) {
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            const Cursor cursor = cursor_at(clip, times[lane]);
            seconds_[lane] = cursor.seconds();
            moments_[lane] = cursor.segment().moments;
            keys_[lane] = cursor.segment().keys;
            passed_[lane] = cursor.segment().passed;
            end_bits_[lane] = end_bit(cursor.segment());
        }
    }

    /// Calls `action` with each track and its values.
    template <class Action>
    HWY_INLINE void for_each_track(const Action& action) const {
        constexpr std::size_t room = 16;
        Keys keys[room];
        for (std::size_t first = 0; first < clip_.tracks.size(); first += room) {
            const std::size_t count = std::min(room, clip_.tracks.size() - first);
            const Track* tracks = &clip_.tracks[first];
            for (std::size_t lane = 0; lane < lane_count; ++lane) {
                const SegmentKeys* own = keys_[lane] + first;
                for (std::size_t at = 0; at < count; ++at) keys[at].segments[lane] = own[at];
            }
            for (std::size_t at = 0; at < count; ++at) find(tracks[at], keys[at]);
            for (std::size_t at = 0; at < count; ++at) read(tracks[at], keys[at]);
            for (std::size_t at = 0; at < count; ++at)
                interpolate(first + at < clip_.rotation_tracks, keys[at]);
            for (std::size_t at = 0; at < count; ++at) {
                const auto [x, y, z] = keys[at].from.get();
                const Lanes4 value{x, y, z, keys[at].w.get()};
                action(tracks[at], first + at < clip_.rotation_tracks
                                       ? scaled4(value, reciprocal_root(dot(value, value)))
                                       : value);
            }
        }
    }

private:
    /// Of one track. Pairs are for the earlier key and the later.
    struct Keys {
        SegmentKeys segments[lane_count];
        KeyBits bits;
        HWY_ALIGN std::uint32_t moments[2][lane_count];
        Kept<Floats> share;
        Kept3 from, to;  ///< In the end, `from` and `w` are the value.
        Kept<Floats> w;
    };

    HWY_INLINE void find(const Track& track, Keys& keys) const {
        const Words d;
        WordLanes moments;
        WordLanes segment_bit;
        hn::LoadInterleaved2(d, &keys.segments->moments, moments, segment_bit);
        const WordLanes before = moments & hn::Load(d, passed_);
        keys.bits.set(segment_bit, before, hn::Set(d, track.key_width));
        const WordLanes five_bits = hn::Set(d, segment_length - 1);
        const WordLanes after = (moments ^ before) | hn::Load(d, end_bits_);
        hn::Store(last_moment(before) & five_bits, d, keys.moments[0]);
        hn::Store(moment_before_first(after) & five_bits, d, keys.moments[1]);
    }

    [[nodiscard]] HWY_INLINE FloatLanes time_of(const Keys& keys, std::size_t which) const {
        return load_records([&](std::size_t lane) {
                   return moments_[lane] + keys.moments[which][lane] + which;
               })
            .x;
    }

    HWY_INLINE void read(const Track& track, Keys& keys) const {
        const FloatLanes start = time_of(keys, 0);
        keys.share.set((hn::Load(Floats(), seconds_) - start) / (time_of(keys, 1) - start));
        const auto [x, y, z] = track.widths;
        const WordLanes widths =
            hn::Set(Words(), static_cast<std::uint32_t>(x | y << 8U | z << 16U));
        const Lanes3 low = all(with_w(track.low, 0));
        const Lanes3 step = all(with_w(track.step, 0));
        keys.from.set(keys.bits.read(0, clip_.keys.data(), widths, low, step));
        keys.to.set(keys.bits.read(1, clip_.keys.data(), widths, low, step));
    }

    HWY_INLINE static void interpolate(bool is_rotation, Keys& keys) {
        if (is_rotation) {
            const Lanes4 rotation = turn_between(keys.from.get(), keys.to.get(), keys.share.get());
            keys.from.set(xyz(rotation));
            keys.w.set(rotation.w);
        } else {
            keys.from.set(line_between(keys.from.get(), keys.to.get(), keys.share.get()));
            keys.w.set(all(0.0F));
        }
    }

    HWY_ALIGN float seconds_[lane_count];
    HWY_ALIGN std::uint32_t passed_[lane_count];
    HWY_ALIGN std::uint32_t end_bits_[lane_count];
    const float* moments_[lane_count];
    const SegmentKeys* keys_[lane_count];
    const ClipView& clip_;
};

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Compiled once for each SIMD target, so the guard toggles as Highway asks.
#if defined(SINEW_RUNTIME_KEYS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_RUNTIME_KEYS_INL
#undef SINEW_RUNTIME_KEYS_INL
#else
#define SINEW_RUNTIME_KEYS_INL
#endif

#include "runtime/keys.hpp"
#include "runtime/vectors-inl.hpp"

/// The steps of `sample_track`, with a track in each lane.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {

/// Vectors read a whole segment's moments, even of a short one. The keys mark room in the file.
HWY_INLINE bool suits_vectors(const ClipView& clip) {
    const auto* last = reinterpret_cast<const std::uint8_t*>(&clip.moments.back());
    return lane_count > 1 && clip.keys.data() + clip.keys.size() - last >=
                                 std::ptrdiff_t{sizeof(float) * segment_length};
}

/// As a `Cursor` finds itself, but it compares a segment's moments all at once. That is as quick
/// where they are uneven.
HWY_INLINE Cursor cursor_at(const ClipView& clip, float time) {
    const float* moments = clip.moments.data();
    const std::size_t intervals = clip.moments.size() - 1;
    const float seconds = time > moments[0] ? std::min(time, moments[intervals]) : moments[0];
    const std::size_t segments = (intervals + segment_length - 1) / segment_length;
    // In a longer clip a guess is quicker than this search.
    if (segments > 8 || !suits_vectors(clip)) return {clip, time};
    std::size_t segment = 0;
    for (std::size_t left = segments; left > 1; left -= left / 2) {
        const std::size_t middle = segment + left / 2;
        segment = moments[middle * segment_length] <= time ? middle : segment;
    }

    const std::size_t first = segment * segment_length;
    const auto length =
        static_cast<std::uint32_t>(std::min<std::size_t>(segment_length, intervals - first));
    std::uint32_t passed = 0;
    for (std::size_t at = 0; at < segment_length; at += lane_count) {
        std::uint8_t bits[8] = {};
        hn::StoreMaskBits(Floats(), hn::LoadU(Floats(), moments + first + at) <= all(seconds),
                          bits);
        passed |= (bits[0] | std::uint32_t{bits[1]} << 8U) << at;
    }
    return {seconds,
            {moments + first, clip.segments.data() + segment * clip.tracks.size(),
             passed & (~0U >> (segment_length - length)), length}};
}

/// For a number of one significant bit, or with a clear bit below its highest, where that bit is,
/// plus 127. The sign adds 256.
HWY_INLINE WordLanes exponent_of(FloatLanes number) {
    return hn::ShiftRight<23>(hn::BitCast(Words(), number));
}

HWY_INLINE FloatLanes to_floats(WordLanes words) {
    return hn::ConvertTo(Floats(), hn::BitCast(hn::RebindToSigned<Floats>(), words));
}

/// From `segment_length` numbers, by the lowest five bits of `place`. This is far quicker than a
/// gather.
template <std::size_t Count = segment_length>
HWY_INLINE FloatLanes look_up(const float* table, WordLanes place) {
    const Floats d;
    if constexpr (Count == lane_count) {
        const WordLanes lane = place & hn::Set(Words(), lane_count - 1);
        return hn::TableLookupLanes(hn::LoadU(d, table), hn::IndicesFromVec(d, lane));
    } else {
        const auto is_later = hn::RebindMask(d, hn::TestBit(place, hn::Set(Words(), Count / 2)));
        return hn::IfThenElse(is_later, look_up<Count / 2>(table + Count / 2, place),
                              look_up<Count / 2>(table, place));
    }
}

/// A segment's end has a key, and this is its bit among the moments. A whole segment's is past
/// them.
HWY_INLINE std::uint32_t end_bit(const Segment& segment) {
    return static_cast<std::uint32_t>(std::uint64_t{1} << segment.length);
}

/// In its lowest five bits, the number of the highest bit that is set.
HWY_INLINE WordLanes last_moment(WordLanes moments) {
    // Halving makes it positive, and the 2 stands for moment 0.
    const WordLanes halved = hn::ShiftRight<1>(hn::AndNot(hn::ShiftRight<1>(moments), moments));
    return exponent_of(hn::MulAdd(to_floats(halved), all(4.0F), all(2.0F)));
}

/// In its lowest five bits, one less than the number of the lowest bit that is set, or 31 if none
/// is.
HWY_INLINE WordLanes moment_before_first(WordLanes moments) {
    const Words d;
    const WordLanes lowest = moments & (hn::Zero(d) - moments);
    return exponent_of(to_floats(lowest)) + hn::VecFromMask(d, lowest == hn::Zero(d));
}

/// The 32 bits of `high` and `low` that start `count` bits in, which is below 32.
HWY_INLINE WordLanes bits_from(WordLanes high, WordLanes low, WordLanes count) {
    // In two steps, since a shift by 32 is undefined.
    return (low >> count) | ((high + high) << (count ^ hn::Set(Words(), 31)));
}

/// `widths` has a byte for each of the three numbers, and `bytes` starts with the key's first.
HWY_INLINE Lanes3 read_numbers(const Lanes4& bytes, WordLanes first_bit, WordLanes widths) {
    const Words d;
    const WordLanes x_width = widths & hn::Set(d, 0xFF);
    const WordLanes y_width = hn::ShiftRight<8>(widths) & hn::Set(d, 0xFF);
    const WordLanes z_width = hn::ShiftRight<16>(widths) & hn::Set(d, 0xFF);
    const auto number = [&](WordLanes bits, WordLanes width) HWY_ATTR {
        return to_floats(hn::AndNot(hn::Set(d, ~0U) << width, bits));
    };
    static_assert(7 + widest_number < 32);
    const WordLanes x_bit = first_bit & hn::Set(d, 7);
    const WordLanes y_bit = x_bit + x_width;
    const WordLanes low = bits_from(hn::BitCast(d, bytes.y), hn::BitCast(d, bytes.x), y_bit);
    const WordLanes high = bits_from(hn::BitCast(d, bytes.z), hn::BitCast(d, bytes.y), y_bit);
    return {number(hn::BitCast(d, bytes.x) >> x_bit, x_width), number(low, y_width),
            number(bits_from(high, low, y_width), z_width)};
}

HWY_INLINE Lanes3 line_between(const Lanes3& from, const Lanes3& to, FloatLanes share) {
    return add_scaled({to.x - from.x, to.y - from.y, to.z - from.z}, share, from);
}

/// As `sample_track` does it, but not yet of unit length. A key `p` is the quaternion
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
    return {axis.x, axis.y, axis.z, w};
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Compiled once for each SIMD target, so the guard toggles as Highway asks.
#if defined(SINEW_RUNTIME_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_RUNTIME_LANES_INL
#undef SINEW_RUNTIME_LANES_INL
#else
#define SINEW_RUNTIME_LANES_INL
#endif

#include <cstddef>
#include <cstring>

#include <hwy/highway.h>

/// Between records of four words, wherever they lie, and vectors with one record in each lane.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Words = hn::RebindToUnsigned<Floats>;
using FloatLanes = hn::Vec<Floats>;
using WordLanes = hn::Vec<Words>;

inline constexpr std::size_t lane_count = hn::MaxLanes(Floats());

// Make such structs with braces: on Arm, GCC compiles an implicit constructor for the wrong target.
struct Lanes4 {
    FloatLanes x, y, z, w;
};

#if HWY_TARGET == HWY_SCALAR

template <class Address>
HWY_INLINE Lanes4 load_records(const Address& address_of) {
    float words[4];
    std::memcpy(words, address_of(0), sizeof words);
    const Floats d;
    return {hn::Set(d, words[0]), hn::Set(d, words[1]), hn::Set(d, words[2]), hn::Set(d, words[3])};
}

template <class Address>
HWY_INLINE void store_records(const Lanes4& lanes, const Address& address_of) {
    const float words[4] = {hn::GetLane(lanes.x), hn::GetLane(lanes.y), hn::GetLane(lanes.z),
                            hn::GetLane(lanes.w)};
    std::memcpy(address_of(0), words, sizeof words);
}

/// With one lane, a record is in lanes as it lies.
HWY_INLINE Lanes4 transpose(const Lanes4& rows) {
    return rows;
}

#else

/// Records `first`, `first + 4` and so on, one in each 128-bit block.
template <class Tag, class Address>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag d, std::size_t first, const Address& address_of) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        const hn::Repartition<std::uint8_t, Tag> bytes;
        const void* address = address_of(first);
        return hn::BitCast(d, hn::LoadU(bytes, static_cast<const std::uint8_t*>(address)));
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(d, load_blocks(half, first + hn::MaxLanes(half), address_of),
                           load_blocks(half, first, address_of));
    }
}

template <class Tag, class Address>
HWY_INLINE void store_blocks(Tag d, hn::Vec<Tag> blocks, std::size_t first,
                             const Address& address_of) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        void* address = address_of(first);
        hn::StoreU(blocks, d, static_cast<float*>(address));
    } else {
        const hn::Half<Tag> half;
        store_blocks(half, hn::LowerHalf(half, blocks), first, address_of);
        store_blocks(half, hn::UpperHalf(half, blocks), first + hn::MaxLanes(half), address_of);
    }
}

/// Within each 128-bit block.
HWY_INLINE Lanes4 transpose(const Lanes4& rows) {
    const Floats d;
    const FloatLanes low_xz = hn::InterleaveLower(d, rows.x, rows.z);
    const FloatLanes low_yw = hn::InterleaveLower(d, rows.y, rows.w);
    const FloatLanes high_xz = hn::InterleaveUpper(d, rows.x, rows.z);
    const FloatLanes high_yw = hn::InterleaveUpper(d, rows.y, rows.w);
    return {hn::InterleaveLower(d, low_xz, low_yw), hn::InterleaveUpper(d, low_xz, low_yw),
            hn::InterleaveLower(d, high_xz, high_yw), hn::InterleaveUpper(d, high_xz, high_yw)};
}

/// Lane i gets the 16 bytes at `address_of(i)`. This is far quicker than four gathers.
template <class Address>
HWY_INLINE Lanes4 load_records(const Address& address_of) {
    const Floats d;
    return transpose({load_blocks(d, 0, address_of), load_blocks(d, 1, address_of),
                      load_blocks(d, 2, address_of), load_blocks(d, 3, address_of)});
}

template <class Address>
HWY_INLINE void store_records(const Lanes4& lanes, const Address& address_of) {
    const Floats d;
    const Lanes4 records = transpose(lanes);
    store_blocks(d, records.x, 0, address_of);
    store_blocks(d, records.y, 1, address_of);
    store_blocks(d, records.z, 2, address_of);
    store_blocks(d, records.w, 3, address_of);
}

#endif

/// `lane_count` records in a row, as they lie. Transposed, record `i` is where `record_in_lane`
/// says.
HWY_INLINE Lanes4 load_four(const void* records) {
    const Floats d;
    const auto* floats = static_cast<const float*>(records);
    return {hn::LoadU(d, floats), hn::LoadU(d, floats + lane_count),
            hn::LoadU(d, floats + 2 * lane_count), hn::LoadU(d, floats + 3 * lane_count)};
}

HWY_INLINE void store_four(const Lanes4& vectors, void* records) {
    const Floats d;
    auto* floats = static_cast<float*>(records);
    hn::StoreU(vectors.x, d, floats);
    hn::StoreU(vectors.y, d, floats + lane_count);
    hn::StoreU(vectors.z, d, floats + 2 * lane_count);
    hn::StoreU(vectors.w, d, floats + 3 * lane_count);
}

constexpr std::size_t record_in_lane(std::size_t lane) {
    return lane % 4 * (lane_count / 4) + lane / 4;
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Compiled once for each SIMD target, so the guard toggles as Highway asks.
#if defined(SINEW_RUNTIME_EVEN_BLEND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_RUNTIME_EVEN_BLEND_INL
#undef SINEW_RUNTIME_EVEN_BLEND_INL
#else
#define SINEW_RUNTIME_EVEN_BLEND_INL
#endif

#include <algorithm>

#include "runtime/vectors-inl.hpp"

#if HWY_TARGET != HWY_SCALAR

/// Blending layers that have the same weight at every node. That is a weighted sum of their floats
/// as they lie in memory, after which only some rotations need more.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {

/// Three vectors hold a transform for each 128-bit block of one.
inline constexpr std::size_t triple_nodes = lane_count / 4;

/// The lanes of a 512-bit vector of a triple that hold rotations.
HWY_INLINE hn::Mask<Floats> rotation_lanes(std::size_t vector) {
    static constexpr std::uint8_t bits[3][8] = {{0xF0, 0}, {0x0F, 0xF0}, {0, 0x0F}};
    return hn::LoadMaskBits(Floats(), bits[vector]);
}

/// No two rotations of a triple are in the same block, so selecting blocks collects them.
template <class Tag>
HWY_INLINE hn::Vec<Tag> rotations_in(Tag d, const Lanes3& triple) {
    const hn::Vec<Tag> a = triple.x;
    const hn::Vec<Tag> b = triple.y;
    const hn::Vec<Tag> c = triple.z;
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return b;
    } else if constexpr (hn::MaxLanes(Tag()) == 8) {
        return hn::ConcatUpperLower(d, a, c);
    } else {
        return hn::IfThenElse(rotation_lanes(0), a, hn::IfThenElse(rotation_lanes(1), b, c));
    }
}

HWY_INLINE void put_rotations(FloatLanes rotations, Transform* triple) {
    store_blocks(Floats(), rotations, 0, [&](std::size_t lane) {
        return &triple[triple_nodes == 1 ? 0 : (lane / 4) ^ 1U].rotation;
    });
}

/// The squared length of each block of four vectors, where transposing them would put the block.
HWY_INLINE FloatLanes block_squares(const Lanes4& blocks) {
    const Floats d;
    const auto pair = [&](FloatLanes a, FloatLanes b) HWY_ATTR {
        const FloatLanes low = hn::InterleaveLower(d, a, b);
        const FloatLanes high = hn::InterleaveUpper(d, a, b);
        return hn::MulAdd(low, low, high * high);
    };
    const FloatLanes xz = pair(blocks.x, blocks.z);
    const FloatLanes yw = pair(blocks.y, blocks.w);
    return hn::InterleaveLower(d, xz, yw) + hn::InterleaveUpper(d, xz, yw);
}

struct EvenLayer {
    const Transform* locals;
    float weight;
};

/// The count is a constant so that the shares stay in registers.
template <std::size_t Count>
class EvenBlend {
public:
    HWY_INLINE EvenBlend(const EvenLayer* layers, float total) : layers_(layers) {
        const float per_weight = 1 / total;
        float least = layers[0].weight;
        for (std::size_t at = 0; at < Count; ++at) {
            shares_[at] = layers[at].weight * per_weight;
            least = std::min(least, layers[at].weight);
        }
        // Two lengths at a right angle or more have a sum that is short of their total by at least
        // 2 - sqrt(2) of the lesser. The margin is for rounding.
        const float longest = 1.0001F - 0.585F * least * per_weight;
        safe_square_ = longest * longest;
    }

    /// Nodes `first` to `end`, which fill a vector at least. `result` is the first's, and is not in
    /// a layer.
    HWY_INLINE void blend(std::size_t first, std::size_t end, Transform* result) const {
        std::size_t node = first;
        for (; node + lane_count <= end; node += lane_count)
            blend_triples<4>(node, result + (node - first));
        // What is left steps back over nodes that are done already.
        if (end - node > lane_count / 2) {
            blend_triples<4>(end - lane_count, result + (end - lane_count - first));
        } else if (node < end) {
            blend_triples<2>(end - lane_count / 2, result + (end - lane_count / 2 - first));
        }
    }

private:
    /// Where a node is in each layer.
    using Starts = const float* [Count];

    /// With two triples, each stands twice among the four vectors of rotations.
    template <std::size_t Triples>
    HWY_INLINE void blend_triples(std::size_t node, Transform* result) const {
        Starts from;
        for (std::size_t layer = 0; layer < Count; ++layer)
            from[layer] = reinterpret_cast<const float*>(layers_[layer].locals + node);
        const FloatLanes first = sum_triple(from, 0, result);
        const FloatLanes second = sum_triple(from, 1, result);
        const Lanes4 sums{first, second, Triples == 2 ? first : sum_triple(from, 2, result),
                          Triples == 2 ? second : sum_triple(from, 3, result)};
        const FloatLanes squares = block_squares(sums);
        // Where the layers agree, as on joints that no clip moves, the sums are of unit length.
        if (hn::AllTrue(Floats(), hn::Abs(squares - all(1.0F)) < all(5e-7F))) return;

        const auto put = [&](const Lanes4& rotations) HWY_ATTR {
            put_rotations(rotations.x, result);
            put_rotations(rotations.y, result + triple_nodes);
            if constexpr (Triples == 2) return;
            put_rotations(rotations.z, result + 2 * triple_nodes);
            put_rotations(rotations.w, result + 3 * triple_nodes);
        };
        if (!hn::AllTrue(Floats(), squares > all(safe_square_)))
            return put(aligned_sums<Triples>(from));
        const FloatLanes factors = all(1.0F) / hn::Sqrt(squares);
        put({sums.x * hn::Broadcast<0>(factors), sums.y * hn::Broadcast<1>(factors),
             sums.z * hn::Broadcast<2>(factors), sums.w * hn::Broadcast<3>(factors)});
    }

    /// Stores the sums, and returns their rotations.
    HWY_INLINE FloatLanes sum_triple(const Starts& from, std::size_t triple,
                                     Transform* result) const {
        return rotations_in(Floats(), {sum_vector(from, 3 * triple, result),
                                       sum_vector(from, 3 * triple + 1, result),
                                       sum_vector(from, 3 * triple + 2, result)});
    }

    HWY_INLINE FloatLanes sum_vector(const Starts& from, std::size_t vector,
                                     Transform* result) const {
        const Floats d;
        const std::size_t at = vector * lane_count;
        FloatLanes sum = hn::LoadU(d, from[0] + at) * all(shares_[0]);
        for (std::size_t layer = 1; layer < Count; ++layer)
            sum = hn::MulAdd(hn::LoadU(d, from[layer] + at), all(shares_[layer]), sum);
        hn::StoreU(sum, d, reinterpret_cast<float*>(result) + at);
        return sum;
    }

    /// The unit sums of rotations of which some may oppose others.
    template <std::size_t Triples>
    [[nodiscard]] HWY_INLINE Lanes4 aligned_sums(const Starts& from) const {
        const Floats d;
        const auto rotations_of = [&](std::size_t layer) HWY_ATTR {
            const auto of = [&](std::size_t triple) HWY_ATTR {
                const float* floats = from[layer] + 3 * triple * lane_count;
                return rotations_in(d, {hn::LoadU(d, floats), hn::LoadU(d, floats + lane_count),
                                        hn::LoadU(d, floats + 2 * lane_count)});
            };
            return transpose({of(0), of(1), of(2 % Triples), of(3 % Triples)});
        };
        Lanes4 sum = scaled4(rotations_of(0), all(shares_[0]));
        for (std::size_t layer = 1; layer < Count; ++layer)
            sum = add_rotation(rotations_of(layer), all(shares_[layer]), sum);
        return transpose(scaled4(sum, reciprocal_root(dot(sum, sum))));
    }

    float safe_square_;  ///< A longer sum of unit rotations has none that opposes.
    const EvenLayer* layers_;
    float shares_[Count];
};

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#endif

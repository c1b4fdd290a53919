#include "runtime/crowd_mixer.hpp"
#include "runtime/layers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/mix_crowd.cpp"
#include <hwy/foreach_target.h>

#include "runtime/compose-inl.hpp"
#include "runtime/crowd_tracks-inl.hpp"

// With a character in each lane, nothing is transposed between the keys and the palettes, and a
// product down the skeleton fills a whole vector.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

using Crowd = CrowdMixer::State;

/// The characters from `first` on. Spare lanes repeat the last of the group.
struct Characters {
    [[nodiscard]] std::size_t in(std::size_t lane) const {
        return std::min(first + lane, count - 1);
    }

    [[nodiscard]] HWY_INLINE FloatLanes load(const Crowd::Row& row) const {
        return hn::Load(Floats(), row.numbers + first);
    }

    [[nodiscard]] HWY_INLINE Lanes3 load(const Crowd::Row (&rows)[3]) const {
        return {load(rows[0]), load(rows[1]), load(rows[2])};
    }

    [[nodiscard]] HWY_INLINE Lanes4 load(const Crowd::Part& part) const {
        return {load(part.x), load(part.y), load(part.z), load(part.w)};
    }

    HWY_INLINE void store(FloatLanes numbers, Crowd::Row& row) const {
        hn::Store(numbers, Floats(), row.numbers + first);
    }

    HWY_INLINE void store(const Lanes4& v, Crowd::Part& part) const {
        store(v.x, part.x);
        store(v.y, part.y);
        store(v.z, part.z);
        store(v.w, part.w);
    }

    [[nodiscard]] HWY_INLINE FloatLanes weights_of(const CrowdLayer& layer) const {
        HWY_ALIGN float own[lane_count];
        const float* from = &layer.weights[first];
        if (first + lane_count > count) {
            for (std::size_t lane = 0; lane < lane_count; ++lane)
                own[lane] = layer.weights[in(lane)];
            from = own;
        }
        const FloatLanes weights = hn::LoadU(Floats(), from);
        return hn::IfThenElseZero(weights > all(0.0F), weights);
    }

    /// Calls `put` with the number and the value of each column of `parent` times another matrix.
    template <class Put>
    HWY_INLINE void multiply(const Crowd::Affine& parent, const AxisLanes& axes,
                             const Lanes3& shift, const Put& put) const {
        const AxisLanes above{load(parent.cells[0]), load(parent.cells[1]), load(parent.cells[2])};
        put(0, turned(above, axes.x));
        put(1, turned(above, axes.y));
        put(2, turned(above, axes.z));
        put(3, add_scaled(above.z, shift.z,
                          add_scaled(above.y, shift.y,
                                     add_scaled(above.x, shift.x, load(parent.cells[3])))));
    }

    std::size_t first;
    std::size_t count;
};

HWY_INLINE Lanes4 all_four(const Float4& v) {
    return {all(v.x), all(v.y), all(v.z), all(v.w)};
}

HWY_INLINE void add_part(Crowd& crowd, Characters lanes, std::size_t place, const Lanes4& value,
                         FloatLanes share) {
    Crowd::Part& sum = crowd.sums[place];
    lanes.store(place < crowd.plan.stride ? add_rotation(value, share, lanes.load(sum))
                                          : add_scaled4(value, share, lanes.load(sum)),
                sum);
}

/// One pose for every lane, but for the places that are marked as tracked. It clears the marks.
HWY_INLINE void add_pose(Crowd& crowd, Characters lanes, const Float4* pose, FloatLanes share) {
    const Mixer::State& plan = crowd.plan;
    for (const auto& [first, end] :
         {std::pair{std::size_t{0}, plan.parents.size()}, std::pair{plan.stride, plan.pose_size}}) {
        for (std::size_t place = first; place < end; ++place) {
            if (crowd.tracked[place] == 0)
                add_part(crowd, lanes, place, all_four(pose[place]), share);
        }
    }
    std::fill_n(crowd.tracked.begin(), plan.pose_size + 1, 0);
}

HWY_INLINE void add_layer(Crowd& crowd, Characters lanes, const CrowdLayer& layer,
                          FloatLanes share) {
    Mixer::State& plan = crowd.plan;
    const BoundClip::Data& clip = *BoundClip::Data::of(*layer.clip);
    Float4* pose = plan.poses[0].data();
    copy_parts(plan.stored.data(), plan.pose_size, pose);
    float times[lane_count];
    for (std::size_t lane = 0; lane < lane_count; ++lane)
        times[lane] = layer.seconds[lanes.in(lane)];

    if (clip.map->whole || clip.tracks.empty() || !suits_vectors(clip.view)) {
        const bool is_still = !clip.map->whole && clip.tracks.empty();
        for (std::size_t lane = 0; lane < (is_still ? 1 : lane_count); ++lane) {
            plan.sample_whole({layer.clip, times[lane]}, pose);
            const auto is_own = hn::Iota(Floats(), 0) == all(static_cast<float>(lane));
            add_pose(crowd, lanes, pose, is_still ? share : hn::IfThenElseZero(is_own, share));
        }
        return;
    }
    CrowdSampler(clip.view, times)
        .for_each_track([&](const Track& track, const Lanes4& value) HWY_ATTR {
            const std::uint32_t place = plan.places[track.target];
            crowd.tracked[place] = 1;
            add_part(crowd, lanes, place, value, share);
        });
    plan.put_constants(clip, pose);
    add_pose(crowd, lanes, pose, share);
}

HWY_INLINE void sum_layers(Crowd& crowd, Characters lanes, std::span<const CrowdLayer> layers) {
    const FloatLanes zero = all(0.0F);
    for (Crowd::Part& sum : std::span(crowd.sums).first(crowd.plan.pose_size + 1))
        lanes.store({zero, zero, zero, zero}, sum);
    FloatLanes total = zero;
    for (const CrowdLayer& layer : layers) total = total + lanes.weights_of(layer);
    const auto is_empty = total < all(least_total);
    const FloatLanes per_weight =
        hn::IfThenZeroElse(is_empty, all(1.0F) / hn::Max(total, all(least_total)));
    for (const CrowdLayer& layer : layers) {
        const FloatLanes share = lanes.weights_of(layer) * per_weight;
        if (!hn::AllTrue(Floats(), share == zero)) add_layer(crowd, lanes, layer, share);
    }
    if (!hn::AllFalse(Floats(), is_empty))
        add_pose(crowd, lanes, crowd.plan.stored.data(), hn::IfThenElseZero(is_empty, all(1.0F)));
}

HWY_INLINE void compose_sums(Crowd& crowd, Characters lanes) {
    Mixer::State& plan = crowd.plan;
    // Those that move are in the order in which this asks for them.
    std::size_t moving = 0;
    const auto vector_at = [&](std::size_t at) HWY_ATTR {
        if (moving < plan.moving_vectors.size() && plan.moving_vectors[moving] == at)
            return lanes.load(crowd.sums[plan.stride + moving++]);
        return all_four(plan.vectors.data()[at]);
    };
    for (std::size_t slot = 0; slot < plan.parents.size(); ++slot) {
        const Lanes4 translation = vector_at(slot);
        const Lanes4 scale = vector_at(plan.stride + slot);
        const std::size_t parent =
            std::min<std::size_t>(plan.parents[slot], crowd.model.size() - 1);
        Crowd::Affine& model = crowd.model[slot];
        lanes.multiply(crowd.model[parent], axes_of_sum(lanes.load(crowd.sums[slot]), scale),
                       xyz(translation), [&](std::size_t column, const Lanes3& v) HWY_ATTR {
                           lanes.store(v.x, model.cells[column][0]);
                           lanes.store(v.y, model.cells[column][1]);
                           lanes.store(v.z, model.cells[column][2]);
                       });
    }
}

}  // namespace

HWY_FLATTEN void mix_characters(Crowd& crowd, std::span<const CrowdLayer> layers) {
    for (std::size_t first = 0; first < crowd.count; first += lane_count) {
        sum_layers(crowd, {first, crowd.count}, layers);
        compose_sums(crowd, {first, crowd.count});
    }
    const std::size_t morphs = crowd.plan.morph_weights.size();
    for (std::size_t morph = 0; morph < morphs; ++morph) {
        const Crowd::Row& weights = crowd.sums[crowd.plan.pose_size - morphs + morph].x;
        for (std::size_t character = 0; character < crowd.count; ++character)
            crowd.morph_weights[character * morphs + morph] = weights.numbers[character];
    }
}

HWY_FLATTEN void fill_palettes(const Crowd& crowd, std::span<const Joint> joints,
                               std::uint32_t slot, Matrix* palettes) {
    for (std::size_t first = 0; first < crowd.count; first += lane_count) {
        const Characters lanes{first, crowd.count};
        Matrix* starts[lane_count];
        for (std::size_t lane = 0; lane < lane_count; ++lane)
            starts[lane] = palettes + lanes.in(lane)*joints.size();
        for (std::size_t at = 0; at < joints.size(); ++at) {
            const Float4* bind = joints[at].inverse_bind.columns;
            lanes.multiply(crowd.model[joints[at].node == no_index ? slot : joints[at].node],
                           {all(bind[0]), all(bind[1]), all(bind[2])}, all(bind[3]),
                           [&](std::size_t column, const Lanes3& v) HWY_ATTR {
                               store_records({v.x, v.y, v.z, all(column == 3 ? 1.0F : 0.0F)},
                                             [&](std::size_t lane) {
                                                 return &starts[lane][at].columns[column];
                                             });
                           });
        }
    }
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {

HWY_EXPORT(mix_characters);
HWY_EXPORT(fill_palettes);

void mix_crowd(CrowdMixer::State& state, std::span<const CrowdLayer> layers) {
    HWY_DYNAMIC_DISPATCH(mix_characters)(state, layers);
}

void put_crowd_palettes(const CrowdMixer::State& state, std::span<const Joint> joints,
                        std::uint32_t slot, Matrix* palettes) {
    HWY_DYNAMIC_DISPATCH(fill_palettes)(state, joints, slot, palettes);
}

}  // namespace sinew::runtime
#endif

#include "runtime/layers.hpp"
#include "runtime/mixer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/mix_slots.cpp"
#include <hwy/foreach_target.h>

#include "runtime/compose-inl.hpp"
#include "runtime/tracks-inl.hpp"

// The clips' tracks are sampled together. The sum of their rotations then stays in lanes until it
// is a matrix, and is never normalised.
HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

struct SharedPose {
    Float4* parts;
    float share;
};

/// Into the first pose.
HWY_INLINE void sum_parts(std::span<const SharedPose> poses, std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < end; at += lane_count) {
        Lanes4 sum = scaled4(load_four(poses[0].parts + at), all(poses[0].share));
        for (const SharedPose& pose : poses.subspan(1))
            sum = add_scaled4(load_four(pose.parts + at), all(pose.share), sum);
        store_four(sum, poses[0].parts + at);
    }
}

HWY_INLINE Lanes4 sum_rotations(std::span<const SharedPose> poses, std::size_t at) {
    Lanes4 sum = scaled4(transpose(load_four(poses[0].parts + at)), all(poses[0].share));
    for (const SharedPose& pose : poses.subspan(1))
        sum = add_rotation(transpose(load_four(pose.parts + at)), all(pose.share), sum);
    return sum;
}

/// The slots of the sum of some poses, for `compose`.
struct SummedSlots {
    template <class Run>
    HWY_INLINE void prepare(Run& run, std::size_t first, std::size_t at,
                            std::size_t /*count*/) const {
        const Float4* parts = vectors + first + at;
        const Lanes4 rotation = sum_rotations(poses, first + at);
        run.put(at, axes_of_sum(rotation, transpose(load_four(parts + stride))),
                transpose(load_four(parts)));
    }

    [[nodiscard]] HWY_INLINE const Float4& translation(std::size_t slot) const {
        return vectors[slot];
    }

    std::span<const SharedPose> poses;
    const Float4* vectors;
    std::size_t stride;
};

HWY_NOINLINE HWY_FLATTEN std::size_t sample_layers(Mixer::State& state,
                                                   std::span<const ClipLayer> layers, float total,
                                                   SharedPose* poses) {
    TrackQueue<const std::uint32_t*> queue(state.places.data());
    std::size_t count = 0;
    for (const ClipLayer& layer : layers) {
        if (!(layer.weight > 0)) continue;
        if (count == Mixer::State::batch) {
            // The sum so far becomes the first pose of the next batch.
            queue.flush();
            sum_parts({poses, count}, state.stride, state.pose_size);
            for (std::size_t at = 0; at < state.stride; at += lane_count)
                store_four(transpose(sum_rotations({poses, count}, at)), poses[0].parts + at);
            poses[0].share = 1;
            count = 1;
        }
        Float4* pose = state.poses[count].data();
        poses[count++] = {pose, layer.weight / total};
        copy_parts(state.stored.data(), state.pose_size, pose);

        const BoundClip::Data& clip = *BoundClip::Data::of(*layer.clip);
        if (clip.map->whole) {
            state.sample_whole(layer, pose);
            continue;
        }
        state.put_constants(clip, pose);
        if (!clip.tracks.empty())
            queue.add(clip.view, cursor_at(clip.view, layer.seconds), clip.tracks.size(), pose);
    }
    queue.flush();
    return count;
}

}  // namespace

HWY_FLATTEN void mix_lanes(Mixer::State& state, std::span<const ClipLayer> layers, float total) {
    SharedPose poses[Mixer::State::batch] = {{state.poses[0].data(), 1}};
    std::size_t count = 1;
    if (total < least_total) {
        copy_parts(state.stored.data(), state.pose_size, poses[0].parts);
    } else {
        count = sample_layers(state, layers, total, poses);
    }
    sum_parts({poses, count}, state.stride, state.pose_size);
    const Float4* sum = poses[0].parts + state.stride;
    Float4* vectors = state.vectors.data();
    for (const std::uint32_t at : state.moving_vectors) vectors[at] = *sum++;
    for (float& weight : state.morph_weights) weight = sum++->x;
    compose<WidestChain>(state.parents, SummedSlots{{poses, count}, vectors, state.stride},
                         state.model.data());
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {

HWY_EXPORT(mix_lanes);

void mix_slots(Mixer::State& state, std::span<const ClipLayer> layers, float total) {
    HWY_DYNAMIC_DISPATCH(mix_lanes)(state, layers, total);
}

}  // namespace sinew::runtime
#endif

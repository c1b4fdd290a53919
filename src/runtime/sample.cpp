#include "runtime/hierarchy.hpp"
#include "runtime/keys.hpp"
#include "runtime/still_parts.hpp"
#include "sinew/runtime/animation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/sample.cpp"
#include <hwy/foreach_target.h>

#include "runtime/tracks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::runtime::HWY_NAMESPACE {
namespace {

struct OwnPlaces {
    HWY_INLINE std::size_t operator[](std::uint32_t target) const { return target; }
};

HWY_INLINE void put_still_parts(const ConstPose& base, const ClipView& clip, const Pose& pose) {
    const std::size_t first_morph = base.locals.size() * targets_per_node;
    copy_parts(reinterpret_cast<const Float4*>(base.locals.data()), first_morph, targets_of(pose));
    std::ranges::copy(base.morph_weights, pose.morph_weights.begin());
    for (const Constant& constant : clip.constants) {
        if (constant.target < first_morph) {
            targets_of(pose)[constant.target] = constant.value;
        } else {
            pose.morph_weights[constant.target - first_morph] = constant.value.x;
        }
    }
}

}  // namespace

HWY_FLATTEN void sample_clip(const ConstPose& base, const ClipView& clip, float seconds,
                             const Pose& pose) {
    if (clip.tracks.empty()) return put_still_parts(base, clip, pose);
    const Cursor cursor = cursor_at(clip, seconds);
    put_still_parts(base, clip, pose);
    TrackQueue queue(OwnPlaces{});
    queue.add(clip, cursor, clip.node_tracks, targets_of(pose));
    queue.flush();
    const std::size_t first_morph = base.locals.size() * targets_per_node;
    for (std::size_t track = clip.node_tracks; track < clip.tracks.size(); ++track) {
        pose.morph_weights[clip.tracks[track].target - first_morph] =
            sample_track(clip, cursor, track).x;
    }
}

}  // namespace sinew::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::runtime {

HWY_EXPORT(sample_clip);

void sample_over(const ConstPose& base, const ClipView& clip, float seconds, const Pose& pose) {
    HWY_DYNAMIC_DISPATCH(sample_clip)(base, clip, seconds, pose);
}

bool stored_pose(const Asset& asset, Pose pose) {
    if (!has_room(asset, pose)) return false;
    put_pose(stored_pose_of(asset), pose);
    return true;
}

bool sample(const Asset& asset, const Clip& clip, float seconds, Pose pose) {
    if (!owns(asset, clip) || !has_room(asset, pose)) return false;
    sample_over(stored_pose_of(asset), clip, seconds, pose);
    return true;
}

}  // namespace sinew::runtime
#endif

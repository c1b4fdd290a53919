#include "support/runtime_retargeting.hpp"

#include <gtest/gtest.h>

#include "animation/rest_fit.hpp"
#include "animation/retarget.hpp"
#include "edit/engine_space.hpp"
#include "model/math.hpp"
#include "pack/floats.hpp"
#include "pose/clip_queries.hpp"
#include "sinew/formats/files.hpp"
#include "sinew/pipeline/edits.hpp"
#include "sinew/runtime/binding.hpp"
#include "sinew/runtime/pose_buffer.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew::test {
namespace {

Bytes humanoid_file(Character& character, const SpaceRequest& space) {
    Report report;
    apply_edits(character, {.humanoid = true}, report);
    return write_bytes(character, "a.sinew", report, {.space = space})[0].bytes;
}

/// A pose of the runtime's, in Sinew's space.
Pose pose_from(const runtime::PoseBuffer& played, Character skeleton, const EngineSpace& space) {
    for (std::size_t node = 0; node < played.locals.size(); ++node)
        skeleton.nodes[node].local = pack::widen(played.locals[node]);
    leave_space(skeleton, space);
    return stored_pose(skeleton);
}

void compare_limb(const Figure& target, const Humanoid::Limb& own, std::span<const Mat4> ours,
                  const Figure& source, const Humanoid::Limb& other, std::span<const Mat4> theirs,
                  RuntimeRetargeting& result) {
    using Limb = Humanoid::Limb;
    for (const auto& [from, to] :
         {std::pair{&Limb::upper, &Limb::lower}, {&Limb::lower, &Limb::end}}) {
        if (own.*to == no_index || other.*to == no_index) continue;
        // A foot that is not below its shin may leave it, and then does not show where it points.
        if (!is_below(source.character.nodes, other.*to, other.*from)) continue;
        const Vec3 bone(ours[own.*to][3] - ours[own.*from][3]);
        const Vec3 wanted(theirs[other.*to][3] - theirs[other.*from][3]);
        const double at_rest = glm::distance(target.place(own.*from), target.place(own.*to));
        result.limb_degrees =
            std::max(result.limb_degrees, glm::degrees(angle_between(bone, wanted)));
        result.stretch = std::max(result.stretch, std::abs(glm::length(bone) / at_rest - 1));
    }
}

}  // namespace

RuntimeRetargeting retarget_at_run_time(Character character, Character library, Index clip,
                                        const SpaceRequest& space) {
    character.clips.clear();
    library.clips = {library.clips[clip]};
    const Bytes character_file = humanoid_file(character, space);
    const Bytes library_file = humanoid_file(library, space);
    const runtime::Asset& asset = *runtime::open(character_file).asset;
    const runtime::Asset& clips = *runtime::open(library_file).asset;
    const runtime::BoundClip bound =
        runtime::Binding(asset, clips, {runtime::Retarget::always}).bind(clips.clips[0]);
    EXPECT_TRUE(bound);

    const Figure target(character, find_humanoid(character), false);
    const Figure source(library, find_humanoid(library), true);
    const Clip offline{.duration = library.clips[0].duration,
                       .node_tracks = retarget_clip(source, library.clips[0], target, {}).tracks};
    const EngineSpace engine = complete(space);
    RuntimeRetargeting result{.lowest_ankle = 9};
    runtime::PoseBuffer played(asset);
    std::optional<std::pair<Vec3, Vec3>> start;
    for (const double seconds : frame_times(library.clips[0], 24)) {
        bound.sample(static_cast<float>(seconds), played);
        const std::vector<Mat4> ours = target.posed(pose_from(played, {character.nodes}, engine));
        const std::vector<Mat4> theirs =
            source.posed(sample_pose(library, library.clips[0], seconds));
        const std::vector<Mat4> baked = target.posed(sample_pose(character, offline, seconds));
        for (const std::size_t side : {0, 1}) {
            const Humanoid::Limb& leg = target.roles.legs[side];
            compare_limb(target, leg, ours, source, source.roles.legs[side], theirs, result);
            compare_limb(target, target.roles.arms[side], ours, source, source.roles.arms[side],
                         theirs, result);
            result.lowest_ankle =
                std::min(result.lowest_ankle,
                         (ours[leg.end][3].y - target.ankle_height) / target.leg_length);
            for (const Index node : {leg.end, target.roles.head}) {
                if (node == no_index) continue;
                const Quat gap = target.part_rotation(node, ours[node]) *
                                 glm::conjugate(target.part_rotation(node, baked[node]));
                result.offline_degrees =
                    std::max(result.offline_degrees,
                             glm::degrees(2 * std::acos(std::min(std::abs(gap.w), 1.0))));
            }
        }
        const auto across = [&](std::span<const Mat4> world) {
            return Vec3(world[target.roles.legs[0].upper][3] -
                        world[target.roles.legs[1].upper][3]);
        };
        result.pelvis_degrees = std::max(result.pelvis_degrees,
                                         glm::degrees(angle_between(across(ours), across(baked))));
        const Vec3 level(1, 0, 1);
        const Vec3 miss = (middle_of(target.roles.legs, ours) / target.leg_length -
                           middle_of(source.roles.legs, theirs) / source.leg_length) *
                          level;
        const Vec3 hips = Vec3(ours[target.roles.hips][3]) * level;
        if (!start) start = {miss, hips};
        const runtime::Motion motion = bound.root_motion({target.roles.hips, false}, 0, seconds);
        const Vec3 travel = Mat3(target.to_upright) * glm::transpose(engine.axes()) *
                            pack::widen(motion.travel) * engine.metres_per_unit;
        result.travel_error = std::max(result.travel_error, glm::distance(miss, start->first));
        result.root_motion_error =
            std::max(result.root_motion_error,
                     glm::distance(travel, hips - start->second) / target.leg_length);
    }
    return result;
}

}  // namespace sinew::test

#include "avatar/reparent.hpp"

#include "animation/bake.hpp"
#include "animation/tracks.hpp"
#include "avatar/bones.hpp"
#include "model/math.hpp"
#include "pose/clip_queries.hpp"
#include "sinew/pose/pose.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew::avatar {
namespace {

/// Those that another bone, or none, carries than VRM has above them: a thigh on the spine, say, or
/// a foot on the root.
std::vector<Bone> misplaced_bones(const Character& character) {
    std::vector<Bone> bones = find_bones(character, Settings(character));
    std::vector<bool> is_bone(character.nodes.size());
    for (const Bone& bone : bones) is_bone[bone.node] = true;
    std::erase_if(bones, [&](const Bone& bone) {
        Index above = character.nodes[bone.node].parent;
        while (above != no_index && !is_bone[above]) above = character.nodes[above].parent;
        return above == bone.parent;
    });
    return bones;
}

Transform local_under_parent(const Character& character, const Bone& bone, const Pose& pose) {
    const auto world_of = [&](Index node) {
        Mat4 matrix(1.0);
        for (; node != no_index; node = character.nodes[node].parent)
            matrix = pose.locals[node].matrix() * matrix;
        return matrix;
    };
    return Transform::from_matrix(inverse_or_identity(world_of(bone.parent)) * world_of(bone.node));
}

/// A key on each frame, and more between them where the new parent swings fast.
NodeTrack track_under_parent(const Character& character, const Bone& bone, const Clip& clip) {
    struct Key {
        double seconds;
        Transform local;
    };
    const auto key_at = [&](double seconds) {
        return Key{seconds,
                   local_under_parent(character, bone, sample_pose(character, clip, seconds))};
    };
    const auto is_between = [](const Transform& from, const Transform& to,
                               const Transform& middle) {
        const Transform mixed{(from.translation + to.translation) / 2.0,
                              glm::slerp(from.rotation, to.rotation, 0.5),
                              (from.scale + to.scale) / 2.0};
        return glm::distance(mixed.translation, middle.translation) <=
                   1e-4 * glm::length(middle.translation) + 1e-7 &&
               key_distance(mixed.rotation, middle.rotation) <= 1e-4;
    };
    NodeTrack track{bone.node};
    Key last = key_at(0);
    append_key(track, 0, last.local);
    for (const double frame : posing_times(clip)) {
        for (std::vector ahead{key_at(frame)}; frame > 0 && !ahead.empty();) {
            const Key middle = key_at((last.seconds + ahead.back().seconds) / 2);
            if ((middle.seconds - last.seconds) * clip.rate > 0.01 &&
                !is_between(last.local, ahead.back().local, middle.local)) {
                ahead.push_back(middle);
                continue;
            }
            last = ahead.back();
            ahead.pop_back();
            append_key(track, last.seconds, last.local);
        }
    }
    finish_keys(track);
    return track;
}

}  // namespace

void reparent_bones(Character& character, Report& report) {
    const std::vector<Bone> bones = misplaced_bones(character);
    // One at a time, since no node's place in the world changes.
    for (const Bone& bone : bones) {
        for (Clip& clip : character.clips) {
            NodeTrack track = track_under_parent(character, bone, clip);
            track_for(clip, bone.node) = std::move(track);
        }
        character.nodes[bone.node].local =
            local_under_parent(character, bone, stored_pose(character));
        character.nodes[bone.node].parent = bone.parent;
    }
    put_parents_first(character);
    report.note("vrm-hierarchy", "moved bones under the parents that VRM gives them", bones.size());
}

}  // namespace sinew::avatar

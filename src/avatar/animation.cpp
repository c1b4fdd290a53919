#include "avatar/animation.hpp"

#include <set>

#include "animation/clip_time.hpp"
#include "animation/tracks.hpp"
#include "avatar/bones.hpp"
#include "base/messages.hpp"
#include "model/math.hpp"
#include "pose/clip_queries.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew::avatar {
namespace {

/// A skeleton in its T-pose, as if it faced +Z.
struct RestSkeleton {
    explicit RestSkeleton(const Character& character)
        : nodes(character.nodes),
          bones(find_bones(character, Settings(character))),
          top(faces_backward(character) ? half_turn : Mat3(1.0)),
          world(world_matrices(character, stored_pose(character))) {}

    [[nodiscard]] Mat4 matrix(Index node) const {
        return node == no_index ? top : top * world[node];
    }
    [[nodiscard]] Mat4 above(Index node) const { return matrix(nodes[node].parent); }
    [[nodiscard]] double height_of(std::string_view role) const {
        const Index node = node_of(bones, role);
        return node == no_index ? 0 : world[node][3].y;
    }

    const std::vector<Node>& nodes;
    std::vector<Bone> bones;
    Mat4 top;
    std::vector<Mat4> world;
};

double hips_scale(const RestSkeleton& ours, const RestSkeleton& theirs, Report& report) {
    if (theirs.height_of("hips") > 1e-3) return ours.height_of("hips") / theirs.height_of("hips");
    report.warn("vrm-hips-height",
                "its hips are not above the ground at rest, so its legs give the scale of travel");
    const double leg = theirs.height_of("hips") - theirs.height_of("leftFoot");
    return leg > 1e-3 ? (ours.height_of("hips") - ours.height_of("leftFoot")) / leg : 1;
}

/// Both changes are linear, so keys of any interpolation stay exact.
NodeTrack play_bone(const NodeTrack& track, Index node, const RestSkeleton& ours,
                    const RestSkeleton& theirs, Report& report) {
    const auto axes = [](const Mat4& matrix) { return nearest_rotation(Mat3(matrix)); };
    NodeTrack played{.node = node, .rotation = track.rotation};
    const Quat outer = glm::conjugate(axes(ours.above(node))) * axes(theirs.above(track.node));
    const Quat inner = glm::conjugate(axes(theirs.matrix(track.node))) * axes(ours.matrix(node));
    change_keys(played.rotation, [&](const Quat& key) { return outer * key * inner; });
    if (node != node_of(ours.bones, "hips") || track.translation.empty()) return played;

    const Mat4 change = inverse_or_identity(ours.above(node)) *
                        Mat4(Mat3(hips_scale(ours, theirs, report))) * theirs.above(track.node);
    played.translation = track.translation;
    change_keys(played.translation, [&](const Vec3& key) { return Mat3(change) * key; });
    for (Vec3& key : played.translation.values) key += Vec3(change[3]);
    return played;
}

Keys<double> x_of(const Keys<Vec3>& keys) {
    const auto each_x = [](const std::vector<Vec3>& vectors) {
        std::vector<double> numbers(vectors.size());
        std::ranges::transform(vectors, numbers.begin(), [](const Vec3& one) { return one.x; });
        return numbers;
    };
    return {keys.interpolation, keys.times, each_x(keys.values), each_x(keys.in_slopes),
            each_x(keys.out_slopes)};
}

}  // namespace

bool plays_by_vrm_rule(const Character& character, const Character& source) {
    return is_in_vrm_pose(character) && has_settings(source) &&
           Settings(source).root().extension(animation_extension);
}

std::vector<std::vector<NodeTrack>> play_bones(const Character& character, const Character& source,
                                               Report& report) {
    const RestSkeleton ours(character);
    const RestSkeleton theirs(source);
    std::vector<std::vector<NodeTrack>> all;
    std::set<std::string> lacking;
    for (const Clip& clip : source.clips) {
        std::vector<NodeTrack>& tracks = all.emplace_back();
        for (const NodeTrack& track : clip.node_tracks) {
            const auto bone = std::ranges::find(theirs.bones, track.node, &Bone::node);
            const bool is_bone = bone != theirs.bones.end();
            const Index node = is_bone ? node_of(ours.bones, bone->role) : no_index;
            if (node != no_index) {
                tracks.push_back(play_bone(track, node, ours, theirs, report));
            } else if (moves(track)) {
                lacking.insert(is_bone ? bone->role : source.nodes[track.node].name);
            }
        }
    }
    report.warn("orphan-track",
                "left out keys for what is no bone of the character: " +
                    list_names(std::vector(lacking.begin(), lacking.end())),
                lacking.size());
    return all;
}

std::vector<ExpressionKeys> take_expressions(Character& source, Report& report) {
    std::vector<ExpressionKeys> all(source.clips.size());
    if (!has_settings(source)) return all;
    const Settings settings(source);
    const Json main = settings.root().extension(animation_extension);
    const Index gaze = settings.node(main["lookAt"]["node"]);
    std::map<Index, std::string> names;
    for (const auto& [name, expression] : list_expressions(main["expressions"]))
        names[settings.node(expression["node"])] = name;
    // A weight is no length, so it must not follow a change of space.
    const Mat3 undo_space = glm::inverse(settings.space());
    for (std::size_t clip = 0; clip < all.size(); ++clip) {
        std::vector<NodeTrack>& tracks = source.clips[clip].node_tracks;
        for (NodeTrack& track : tracks) {
            if (track.node == gaze && moves(track))
                report.warn("gaze-left-out", "left out the keys of the gaze");
            if (!names.contains(track.node) || track.translation.empty()) continue;
            change_keys(track.translation, [&](const Vec3& key) { return undo_space * key; });
            all[clip][names[track.node]] = x_of(track.translation);
        }
        std::erase_if(tracks, [&](const NodeTrack& track) {
            return track.node == gaze || names.contains(track.node);
        });
    }
    return all;
}

bool plays_same_morphs(const Character& character, Character animation) {
    if (character.clips.empty() || animation.clips.empty()) return false;
    const Clip& clip = character.clips[0];
    Clip played{.rate = clip.rate, .duration = clip.duration};
    Report discarded;
    play_expressions(character, take_expressions(animation, discarded)[0], played, discarded);
    const auto are_near = [](const std::vector<double>& ours, const std::vector<double>& theirs) {
        return std::ranges::equal(ours, theirs,
                                  [](double a, double b) { return std::abs(a - b) < 1e-3; });
    };
    return std::ranges::all_of(posing_times(clip), [&](double seconds) {
        return std::ranges::equal(sample_pose(character, clip, seconds).morph_weights,
                                  sample_pose(character, played, seconds).morph_weights, are_near);
    });
}

}  // namespace sinew::avatar

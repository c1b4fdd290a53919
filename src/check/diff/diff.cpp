#include "sinew/check/diff.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "check/diff/explain.hpp"
#include "check/diff/faces.hpp"
#include "check/diff/measure.hpp"
#include "check/diff/morphs.hpp"
#include "check/diff/shading.hpp"
#include "check/diff/skeletons.hpp"
#include "check/diff/surface_distance.hpp"
#include "check/diff/times.hpp"
#include "check/diff/visibility.hpp"
#include "model/wildcards.hpp"
#include "pose/clip_queries.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/test_poses.hpp"

namespace sinew {
namespace {

/// Clips that last for hours are sampled, unless that is forbidden. Memory then sets the limit.
constexpr std::size_t most_poses = 400'000;
constexpr std::size_t most_unsampled_poses = 20'000'000;
/// Points skinned in a quick comparison if no bound helps: some minutes of work.
constexpr double most_quick_points = 2e10;

std::size_t pose_limit(const Comparison& both, const DiffOptions& options,
                       const DiffControl& control) {
    if (control.never_samples) return most_unsampled_poses;
    if (!options.quick) return most_poses;
    const auto cost = static_cast<double>(both.first.points().size() + both.second.points().size() +
                                          20 * both.first.character().nodes.size());
    return std::clamp<std::size_t>(static_cast<std::size_t>(most_quick_points / cost), 400,
                                   most_poses);
}

/// The instances of each that `patterns` name. One that has none of them is taken whole.
std::array<std::vector<Index>, 2> choose_instances(const Character& first, const Character& second,
                                                   std::span<const std::string> patterns,
                                                   std::vector<Difference>& differences) {
    std::array<std::set<Index>, 2> chosen;
    for (const std::string& pattern : patterns) {
        std::set<Index> ours = instances_named(first, pattern);
        std::set<Index> theirs = instances_named(second, pattern);
        if (ours.empty() && theirs.empty()) {
            std::vector<std::string> names;
            for (const Mesh& mesh : first.meshes) names.push_back(mesh.name);
            throw Error(ErrorCode::usage, "neither has a mesh " + in_quotes(pattern),
                        fmt::format("The first has {}.", list_names(names, 40)));
        }
        if (ours.empty() || theirs.empty()) {
            differences.push_back(
                {"points", fmt::format("the {} has no mesh {}", ours.empty() ? "first" : "second",
                                       in_quotes(pattern))});
        }
        chosen[0].merge(ours);
        chosen[1].merge(theirs);
    }
    if (chosen[0].empty()) chosen[0] = instances_named(first, "*");
    if (chosen[1].empty()) chosen[1] = instances_named(second, "*");
    return {{{chosen[0].begin(), chosen[0].end()}, {chosen[1].begin(), chosen[1].end()}}};
}

PosedPoints pose_points(const ComparedCharacter& first, const ComparedCharacter& second,
                        const PoseSample& sample) {
    const auto [ours, theirs] = PairPoser(first.character(), second.character()).pose(sample);
    return {first.positions(ours), second.positions(theirs)};
}

/// Two formats may agree in the bind pose, the stored pose or only in a clip.
Match match_at_rest(const ComparedCharacter& first, const ComparedCharacter& second,
                    const PoseSample& start, const Mat3& space, bool by_number) {
    std::vector poses{PosedPoints{first.bind_positions(), second.bind_positions()}};
    poses.push_back(pose_points(first, second, {}));
    if (start.clips.first != nullptr || start.clips.second != nullptr)
        poses.push_back(pose_points(first, second, start));
    for (PosedPoints& posed : poses) {
        for (Vec3& position : posed.first) position = space * position;
    }
    return find_partners(poses, by_number);
}

/// Of the first's nodes, those that carry weight in either. Weight that has gone to an unused
/// child shows only when that child bends.
std::set<Index> nodes_to_bend(const Character& first, const Character& second,
                              std::span<const Index> counterparts) {
    const std::vector<Index> own = weighted_nodes(first);
    std::set<Index> nodes(own.begin(), own.end());
    if (nodes.empty()) return nodes;
    for (const Index node : weighted_nodes(second)) nodes.insert(counterparts[node]);
    nodes.erase(no_index);
    return nodes;
}

Diff::Worst describe_worst(const ComparedCharacter& first, Index id, const PoseSample& sample) {
    const std::vector<Node>& nodes = first.character().nodes;
    Diff::Worst worst{first.mesh_of(id).name, first.points()[id].point,
                      nodes[first.main_node(id)].name};
    if (sample.clips.first != nullptr) worst.clip = sample.clips.first->name;
    worst.seconds = sample.seconds;
    if (sample.bent != no_index) worst.bent_joint = nodes[sample.bent].name;
    return worst;
}

WorstMoment moment_of(const Comparison& both, const PoseSample& sample, Index worst_id) {
    const auto [first, second] = both.poser.pose(sample);
    const std::vector<Vec3> ours = both.first.positions(first);
    const std::vector<Vec3> theirs = both.second.positions(second);
    WorstMoment moment{{first.pose, second.pose}, {first.world, second.world}, {}, ours[worst_id]};
    if (sample.clips.first != nullptr) moment.clips[0] = sample.clips.first->name;
    if (sample.clips.second != nullptr) moment.clips[1] = sample.clips.second->name;
    const Character& character = both.first.character();
    for (const Instance& instance : character.instances)
        moment.errors_mm.emplace_back(character.meshes[instance.mesh].points.size());
    for (Index id = 0; id < ours.size(); ++id) {
        double least = std::numeric_limits<double>::infinity();
        for (const Index partner : both.match.of_first[id])
            least = std::min(least, glm::distance(ours[id], theirs[partner]));
        const auto [instance, point] = both.first.points()[id];
        moment.errors_mm[instance][point] = least * 1000;
    }
    return moment;
}

bool has_motion(std::span<const ClipPair> pairs) {
    return std::ranges::any_of(
        pairs, [](const ClipPair& pair) { return moves(*pair.first) || moves(*pair.second); });
}

PosePlan plan_poses(const Comparison& both, const std::vector<ClipPair>& pairs,
                    const PoseSample& start) {
    const Character& first = both.first.character();
    const Character& second = both.second.character();
    PosePlan plan{pairs};
    if (pairs.empty()) plan.poses.push_back(start);
    if (has_motion(pairs) || weighted_nodes(second).empty()) return plan;
    for (const Index node : nodes_to_bend(first, second, both.poser.counterparts()))
        plan.poses.push_back({start.clips, 0, node});
    return plan;
}

/// A symmetric figure shows that it is mirrored only in motion.
PoseSample sample_in_motion(std::span<const ClipPair> pairs, const PoseSample& start) {
    if (pairs.empty()) return start;
    const ClipPair& pair = pairs[pairs.size() / 3];
    const std::vector<double> times = comparison_times(pair, 0);
    return {pair, times[times.size() / 3]};
}

/// The pose in which faces, morphs and axes are told: the start, unless that shrinks a part, as a
/// clip does to hide it.
PoseSample reference_sample(const Character& first, const PoseSample& start) {
    if (start.clips.first == nullptr) return start;
    const std::vector<Mat4> stored = world_matrices(first, stored_pose(first));
    const std::vector<Mat4> started =
        world_matrices(first, sample_pose(first, *start.clips.first, 0));
    const std::vector<bool> is_carrying = carrying_nodes(first);
    for (std::size_t node = 0; node < stored.size(); ++node) {
        if (is_carrying[node] && std::abs(glm::determinant(started[node])) <
                                     0.1 * std::abs(glm::determinant(stored[node])))
            return {};
    }
    return start;
}

/// Weights that differ show in no clip if none rotates their joints, as with fingers under an idle.
void bend_still_joints(const Comparison& both, const PosePlan& plan, const PoseSample& start,
                       Diff& result) {
    const Character& first = both.first.character();
    std::set<Index> nodes =
        nodes_to_bend(first, both.second.character(), both.poser.counterparts());
    for (const ClipPair& pair : plan.clips) {
        for (const NodeTrack& track : pair.first->node_tracks) {
            if (changes(track.rotation)) nodes.erase(track.node);
        }
    }
    if (nodes.empty() || !has_other_weights(both)) return;
    PosePlan bends{.report = plan.report};
    for (const Index node : nodes) bends.poses.push_back({start.clips, 0, node});
    const Measurement bent = measure_all(both, {}, bends);
    if (bent.worst <= both.tolerance) return;
    result.differences.push_back(
        {"weights", fmt::format("no clip rotates {}, but bending it puts {} {:.3g} mm apart",
                                in_quotes(first.nodes[bent.sample.bent].name),
                                both.first.describe(bent.id), bent.worst * 1000)});
}

/// Whether one has a skin and the other none. Weights on nodes that carry the other's meshes are
/// only those meshes joined.
bool only_one_has_skin(const Character& first, const Character& second) {
    const bool first_is_rigid = weighted_nodes(first).empty();
    if (first_is_rigid == weighted_nodes(second).empty()) return false;
    const Character& rigid = first_is_rigid ? first : second;
    const Character& skinned = first_is_rigid ? second : first;
    const std::vector<Index> twins = pair_nodes_by_name(skinned, rigid);
    const std::vector<bool> is_carrying = carrying_nodes(rigid);
    return std::ranges::any_of(weighted_nodes(skinned), [&](Index node) {
        return twins[node] == no_index || !is_carrying[twins[node]];
    });
}

/// All but the distance between the surfaces.
void compare_the_rest(const Comparison& both, const PosePlan& plan, const PoseSample& start,
                      const Measurement& measured, bool is_quick, Diff& result) {
    std::vector<Difference>& differences = result.differences;
    const Character& first = both.first.character();
    const auto has = [&](std::string_view kind) {
        return std::ranges::count(differences, kind, &Difference::kind) > 0;
    };
    // What has moved the surface has moved these too, and is named already.
    const bool moves_otherwise = has("motion") || has("bind") || has("points");
    if (measured.joint.distance > both.tolerance && !moves_otherwise) {
        differences.push_back(
            {"joints",
             fmt::format("{}, which has no weight, is {:.3g} mm off {}",
                         in_quotes(first.nodes[measured.joint.node].name),
                         measured.joint.distance * 1000, describe(measured.joint_sample))});
    }
    if (!has("weights") && !has_motion(plan.clips) &&
        only_one_has_skin(first, both.second.character()))
        differences.push_back({"weights", "only one of them has a skin"});
    if (has("points")) {
        result.not_compared.emplace_back("faces, morphs and visibility, since the points differ");
    } else {
        const PoseSample reference = reference_sample(first, start);
        compare_faces(both, reference, differences);
        compare_morphs(both, reference, !is_quick, differences);
        compare_visibility(both, plan.clips, differences);
    }
    if (is_quick) return;
    if (has_motion(plan.clips) && measured.worst <= both.tolerance)
        bend_still_joints(both, plan, start, result);
    if (!plan.clips.empty() && measure_all(both, {}, {{}, {PoseSample()}}).worst > both.tolerance)
        result.not_compared.emplace_back(
            "the stored poses, which differ, since clips replace them");
    compare_shading(both, result);
    // Normals follow the surface, so they say something new only where it agrees.
    if (measure_all(both, {}, {{}, {start}}).worst <= std::min(both.tolerance, 1e-3)) {
        compare_normals(both, start, result);
    } else {
        result.not_compared.emplace_back("normals, since the surfaces differ");
    }
}

bool has_faces_on(const Character& character, std::span<const Index> instances) {
    return std::ranges::any_of(instances, [&](Index instance) {
        return !character.meshes[character.instances[instance].mesh].faces.empty();
    });
}

Diff diff_surfaces(const Character& first, const Character& second, const DiffOptions& options,
                   const DiffControl& control) {
    Diff result;
    SurfacePlan plan{pair_clips(first, second, options.clips, result.differences)};
    const auto [ours, theirs] = choose_instances(first, second, options.meshes, result.differences);
    if (!has_faces_on(first, ours) || !has_faces_on(second, theirs)) {
        throw Error(ErrorCode::mismatch, "one of the two has no faces to measure to",
                    "Leave out --surface to compare their joints.");
    }
    plan.pairs = {{ours, theirs}};
    plan.report = options.report;
    const SurfaceDistance found = measure_surfaces(first, second, plan);
    const SurfaceGap& gap = found.worst();
    result.max_mm = gap.worst * 1000;
    result.rms_mm = found.rms * 1000;
    result.poses = found.poses;
    result.is_sampled = found.is_sampled;
    const ComparedCharacter compared(first, ours);
    result.points = compared.points().size();
    const Index id = gap.worst > 0 ? compared.ids_on(gap.instance)[gap.point] : 0;
    result.worst = describe_worst(compared, id, gap.pose.sample);
    if (gap.pose.morph != nullptr) result.worst.morph = gap.pose.morph->name;
    if (control.moment != nullptr)
        *control.moment = moment_of_gap(first, second, plan.pairs[0], gap);
    if (!(gap.worst <= options.tolerance)) {
        result.differences.insert(
            result.differences.begin(),
            {"points", fmt::format("the surfaces come {:.3g} mm apart", result.max_mm)});
    }
    result.not_compared.emplace_back("anything but the surfaces and the lists of clips");
    return result;
}

}  // namespace

Diff diff(const Character& first, const Character& second, const DiffOptions& options) {
    return diff(first, second, options, {});
}

Diff diff(const Character& first, const Character& second, const DiffOptions& options,
          const DiffControl& control) {
    if (options.surface) return diff_surfaces(first, second, options, control);
    if (!has_surface(first) || !has_surface(second))
        return diff_skeletons(first, second, options, control);

    Diff result;
    std::vector<Difference> missing;
    const std::vector<ClipPair> pairs = pair_clips(first, second, options.clips, missing);
    auto [our_instances, their_instances] =
        choose_instances(first, second, options.meshes, missing);
    const ComparedCharacter ours(first, std::move(our_instances));
    const ComparedCharacter theirs(second, std::move(their_instances));
    const bool by_number = go_by_number(ours, theirs);
    const PoseSample start = first_sample(first, second, pairs);
    const std::optional<Mat3> space =
        options.quick ? std::nullopt
                      : recognise_space(pose_points(ours, theirs, sample_in_motion(pairs, start)),
                                        by_number, options.tolerance, result.differences);
    const Match match = match_at_rest(ours, theirs, start, space.value_or(Mat3(1.0)), by_number);
    const PairPoser poser(first, second, match_nodes(ours, theirs, match));
    const Comparison both{ours, theirs, match, poser, options.tolerance};

    PosePlan plan = plan_poses(both, pairs, start);
    plan.report = options.report;
    plan.most_poses = pose_limit(both, options, control);
    const UnweightedJoints joints =
        control.is_distance_only || !options.meshes.empty()
            ? UnweightedJoints()
            : UnweightedJoints(both, reference_sample(first, start), result.not_compared);
    const Measurement measured = (options.quick ? measure_worst : measure_all)(both, joints, plan);
    result.points = ours.points().size();
    result.poses = measured.poses;
    result.is_sampled = measured.is_sampled;
    result.max_mm = measured.worst * 1000;
    result.rms_mm = std::sqrt(measured.sum_of_squares / static_cast<double>(measured.count)) * 1000;
    result.worst = describe_worst(ours, measured.id, measured.sample);
    if (control.moment != nullptr) *control.moment = moment_of(both, measured.sample, measured.id);

    const bool is_apart = !(measured.worst <= options.tolerance);
    if (!is_apart) result.differences.clear();
    if (is_apart && !space)
        explain_distance(both, measured.sample, measured.worst, result.differences);
    if (is_apart && space) {
        result.not_compared.emplace_back("anything else, since the two are in different spaces");
    } else if (!control.is_distance_only) {
        compare_the_rest(both, plan, start, measured, options.quick, result);
    }
    if (options.meshes.empty()) compare_bare_weights(first, second, result.differences);
    result.differences.insert(result.differences.end(), missing.begin(), missing.end());
    return result;
}

}  // namespace sinew

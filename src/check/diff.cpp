#include "sinew/check/diff.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "check/diff_measure.hpp"
#include "check/diff_worst.hpp"
#include "check/probes.hpp"
#include "edit/match_nodes.hpp"
#include "model/math.hpp"
#include "model/messages.hpp"
#include "sinew/model/error.hpp"
#include "weights/names.hpp"

namespace sinew {
namespace {

/// Clips that last for hours are sampled, not played in full.
constexpr std::size_t most_frames = 100'000;
constexpr std::size_t most_quick_frames = 400;

bool has_surface(const Character& character) {
    return std::ranges::any_of(character.instances, [&](const Instance& instance) {
        return !character.meshes[instance.mesh].faces.empty();
    });
}

/// The nodes and their motion, with a marker on each of `marked`: its origin, and 10 cm along
/// each of its axes, or along those that are the world's in the stored pose.
Character with_markers(const Character& character, std::span<const Index> marked,
                       const std::vector<Node>& named_as, bool on_world_axes) {
    Character skeleton{character.nodes};
    skeleton.clips = character.clips;
    for (Clip& clip : skeleton.clips) clip.morph_tracks.clear();
    Mesh marker{"joints", {{0, 0, 0}, {0.1, 0, 0}, {0, 0.1, 0}, {0, 0, 0.1}}};
    marker.faces.push_back({0, 1, 2, 3});
    const std::vector<Mat4> world = world_matrices(character, stored_pose(character));
    for (const Index node : marked) {
        skeleton.nodes[node].name = named_as[skeleton.instances.size()].name;
        skeleton.instances.push_back({node, static_cast<Index>(skeleton.meshes.size())});
        skeleton.meshes.push_back(marker);
        if (!on_world_axes || is_singular(world[node])) continue;
        for (Vec3& point : skeleton.meshes.back().points)
            point = glm::inverse(Mat3(world[node])) * point;
    }
    return skeleton;
}

std::vector<const Mesh*> skins_without_faces(const Character& character) {
    std::vector<const Mesh*> meshes;
    for (const Mesh& mesh : character.meshes) {
        if (mesh.skin && mesh.faces.empty()) meshes.push_back(&mesh);
    }
    return meshes;
}

/// A mesh whose shape could not be read has no surface to measure, but it has weights. They are
/// compared by point number and joint name.
void compare_bare_weights(const Character& first, const Character& second,
                          std::vector<Difference>& differences) {
    const std::vector<const Mesh*> ours = skins_without_faces(first);
    const std::vector<const Mesh*> theirs = skins_without_faces(second);
    for (std::size_t mesh = 0; mesh < std::min(ours.size(), theirs.size()); ++mesh) {
        std::size_t count = 0;
        for (std::size_t point = 0;
             point < std::max(ours[mesh]->points.size(), theirs[mesh]->points.size()); ++point) {
            std::map<std::string_view, double> balance;
            const auto add = [&](const Character& character, const Skin& skin, double sign) {
                if (point >= skin.weights.size()) return;
                for (const auto& [joint, weight] : skin.weights[point])
                    balance[character.nodes[skin.joints[joint].node].name] += sign * weight;
            };
            add(first, *ours[mesh]->skin, 1);
            add(second, *theirs[mesh]->skin, -1);
            if (std::ranges::any_of(
                    balance, [](const auto& entry) { return std::abs(entry.second) > 1e-3; }))
                ++count;
        }
        if (count == 0) continue;
        differences.push_back({"weights", std::to_string(count) + " points of " +
                                              in_quotes(ours[mesh]->name) +
                                              ", which has no faces, have other weights"});
    }
}

Diff diff_skeletons(const Character& first, const Character& second, const DiffOptions& options,
                    WorstMoment* moment) {
    const NodeNames own(first.nodes);
    const NodeNames finder(second.nodes);
    std::vector<Index> ours;
    std::vector<Index> theirs;
    std::vector<Node> names;
    std::size_t lacking = 0;
    for (Index node = 0; node < first.nodes.size(); ++node) {
        const std::vector<Index> found = finder.find(own, node);
        if (found.empty() && first.nodes[node].kind == NodeKind::bone) ++lacking;
        if (found.size() != 1 || first.nodes[node].kind == NodeKind::helper) continue;
        // A mesh may share a bone's name, and be missing from the other file.
        const std::vector<Index> back = own.find(finder, found[0]);
        if (back.size() == 1 && back[0] != node) continue;
        ours.push_back(node);
        theirs.push_back(found[0]);
        names.push_back(first.nodes[node]);
    }
    if (ours.empty()) {
        throw Error(ErrorCode::mismatch,
                    "there is nothing to compare: one has no faces, and they share no joint",
                    "Compare two characters, or two clips of one skeleton. For weights alone, "
                    "convert them onto their character first.");
    }
    // A BVH has no rest rotations, so its joints' axes say nothing.
    const bool has_bvh = first.origin.format == "BVH" || second.origin.format == "BVH";
    Diff result = diff(with_markers(first, ours, names, has_bvh),
                       with_markers(second, theirs, names, has_bvh), options, moment);
    if (moment != nullptr) {
        moment->errors_mm.clear();
        moment->poses[0].morph_weights = stored_pose(first).morph_weights;
        moment->poses[1].morph_weights = stored_pose(second).morph_weights;
    }
    if (has_surface(first) != has_surface(second))
        result.differences.push_back(
            {"points", "only one has a mesh, so only joints are compared"});
    if (lacking > 0)
        result.differences.push_back(
            {"motion", "the second lacks " + std::to_string(lacking) + " of the first's bones"});
    compare_bare_weights(first, second, result.differences);
    return result;
}

Sighting sight(const Subject& first, const Subject& second, const Trial& trial) {
    const auto [ours, theirs] = Stager(first.character(), second.character()).stage(trial);
    return {first.positions(ours), second.positions(theirs)};
}

/// Two formats may agree in the bind pose, the stored pose or only in a clip.
Match match_at_rest(const Subject& first, const Subject& second, const Trial& start,
                    const Mat3& space, bool by_number) {
    std::array sightings{Sighting{first.bind_positions(), second.bind_positions()},
                         sight(first, second, {}), sight(first, second, start)};
    for (Sighting& sighting : sightings) {
        for (Vec3& position : sighting.first) position = space * position;
    }
    return match_spots(sightings, by_number);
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

Diff::Worst describe_worst(const Subject& first, Index spot, const Trial& trial) {
    const std::vector<Node>& nodes = first.character().nodes;
    Diff::Worst worst{first.mesh_of(spot).name, first.spots()[spot].point,
                      nodes[first.main_node(spot)].name};
    if (trial.clips.first != nullptr) worst.clip = trial.clips.first->name;
    worst.seconds = trial.seconds;
    if (trial.bent != no_index) worst.bent_joint = nodes[trial.bent].name;
    return worst;
}

WorstMoment moment_of(const Explainer& both, const Trial& trial, Index worst_spot) {
    const auto [first, second] = both.stager.stage(trial);
    const std::vector<Vec3> ours = both.first.positions(first);
    const std::vector<Vec3> theirs = both.second.positions(second);
    WorstMoment moment{
        {first.pose, second.pose}, {first.world, second.world}, {}, ours[worst_spot]};
    if (trial.clips.first != nullptr) moment.clips[0] = trial.clips.first->name;
    if (trial.clips.second != nullptr) moment.clips[1] = trial.clips.second->name;
    const Character& character = both.first.character();
    for (const Instance& instance : character.instances)
        moment.errors_mm.emplace_back(character.meshes[instance.mesh].points.size());
    for (Index spot = 0; spot < ours.size(); ++spot) {
        double least = std::numeric_limits<double>::infinity();
        for (const Index partner : both.match.of_first[spot])
            least = std::min(least, glm::distance(ours[spot], theirs[partner]));
        const auto [instance, point] = both.first.spots()[spot];
        moment.errors_mm[instance][point] = least * 1000;
    }
    return moment;
}

}  // namespace

Diff diff(const Character& first, const Character& second, const DiffOptions& options) {
    return diff(first, second, options, nullptr);
}

Diff diff(const Character& first, const Character& second, const DiffOptions& options,
          WorstMoment* moment) {
    if (!has_surface(first) || !has_surface(second))
        return diff_skeletons(first, second, options, moment);

    Diff result;
    std::vector<Difference> missing_clips;
    const std::vector<ClipPair> pairs = pair_clips(first, second, missing_clips);
    std::vector<Trial> trials =
        list_frames(first, second, pairs, options.quick ? most_quick_frames : most_frames);
    const Trial start = trials.front();
    const Subject ours(first);
    const Subject theirs(second);
    const bool by_number = go_by_number(ours, theirs);

    // A symmetric figure shows that it is mirrored only in motion.
    const std::optional<Mat3> space =
        options.quick ? std::nullopt
                      : recognise_space(sight(ours, theirs, trials[trials.size() / 3]), by_number,
                                        options.tolerance, result.differences);
    const Match match = match_at_rest(ours, theirs, start, space.value_or(Mat3(1.0)), by_number);
    const std::vector<Index> counterparts = match_nodes(ours, theirs, match);
    const Stager stager(first, second, counterparts);
    const Explainer both{ours, theirs, match, stager, options.tolerance};

    const bool has_motion = std::ranges::any_of(
        pairs, [](const ClipPair& pair) { return moves(*pair.first) || moves(*pair.second); });
    if (!has_motion && !weighted_nodes(second).empty()) {
        for (const Index node : nodes_to_bend(first, second, counterparts))
            trials.push_back({start.clips, 0, node});
    }
    result.points = ours.spots().size();
    result.poses = trials.size();
    if (options.quick) trials = choose_telling(both, trials);

    const std::vector<Measurement> measurements = measure(both, trials);
    const auto worst = std::ranges::max_element(measurements, {}, &Measurement::worst);
    const Trial& worst_trial = trials[static_cast<std::size_t>(worst - measurements.begin())];
    Measurement total;
    for (const Measurement& measurement : measurements) {
        total.sum_of_squares += measurement.sum_of_squares;
        total.count += measurement.count;
    }
    result.max_mm = worst->worst * 1000;
    result.rms_mm = std::sqrt(total.sum_of_squares / static_cast<double>(total.count)) * 1000;
    result.worst = describe_worst(ours, worst->spot, worst_trial);
    if (moment != nullptr) *moment = moment_of(both, worst_trial, worst->spot);

    const bool is_apart = !(worst->worst <= options.tolerance);
    if (!is_apart) result.differences.clear();
    if (is_apart && !space) both.explain_distance(worst_trial, worst->worst, result.differences);
    if (!options.quick) {
        // Normals follow the surface, so they say something new only where it agrees.
        both.compare_shading(start, measurements.front().worst <= std::min(options.tolerance, 1e-3),
                             result.differences);
        if (!is_apart && weighted_nodes(first).empty() != weighted_nodes(second).empty() &&
            !has_motion) {
            result.differences.push_back({"weights", "only one of them has a skin"});
        }
    }
    compare_bare_weights(first, second, result.differences);
    result.differences.insert(result.differences.end(), missing_clips.begin(), missing_clips.end());
    return result;
}

}  // namespace sinew

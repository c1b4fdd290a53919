#include "pipeline/add_motion.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "animation/clip_time.hpp"
#include "animation/retarget.hpp"
#include "animation/same_skeleton.hpp"
#include "avatar/animation.hpp"
#include "avatar/constraints.hpp"
#include "base/messages.hpp"
#include "base/progress.hpp"
#include "model/math.hpp"
#include "model/wildcards.hpp"
#include "pipeline/humanoid_map.hpp"
#include "skeleton/match_skeletons.hpp"

namespace sinew {
namespace {

void require_humanoid(const Character& character, const Humanoid& roles, std::string_view what) {
    if (!roles.is_whole()) {
        throw Error(ErrorCode::mismatch,
                    fmt::format("{} is not a humanoid: no joint was found for {}", what,
                                fmt::join(roles.missing_roles(), ", ")),
                    "Name those joints in a file for --map; --write-map starts one.", {},
                    character.origin.files.empty() ? "" : character.origin.files[0]);
    }
    const std::vector<Mat4> world = world_matrices(character, bind_pose(character));
    for (const Humanoid::Limb& limb :
         {roles.legs[0], roles.legs[1], roles.arms[0], roles.arms[1]}) {
        if (world[limb.upper][3] == world[limb.lower][3] ||
            (limb.end != no_index && world[limb.lower][3] == world[limb.end][3])) {
            throw Error(ErrorCode::mismatch,
                        fmt::format("{} has a bone of no length at {}", what,
                                    in_quotes(character.nodes[limb.lower].name)),
                        "Name other joints for that limb in a file for --map.");
        }
    }
}

/// Whether copied keys give the character the motion of `source`.
bool takes_copied_keys(const Character& character, const ClipSource& source, const Report& report) {
    Character trial{character.nodes, character.meshes, character.instances};
    Report outcome = scratch_report(report);
    try {
        add_clips(trial, source, outcome);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::mismatch) throw;
        return false;
    }
    return std::ranges::none_of(outcome.entries(), &Report::Entry::is_loss);
}

/// Whether the character has a namesake for each limb that was found in the source.
bool has_limbs(const Character& character, const Character& source, const Humanoid& roles) {
    const NodeMatches matches = match_skeletons(source, character);
    return std::ranges::none_of(
        std::array{roles.legs[0].lower, roles.legs[1].lower, roles.arms[0].lower,
                   roles.arms[1].lower},
        [&](Index joint) { return joint != no_index && matches[joint].empty(); });
}

/// Past these limits a result is not verified. They are about where the eye begins to notice.
void report_figures(const RetargetedClip& clip, Report& report) {
    for (const auto& [what, figure, limit] :
         {std::tuple{"limb direction", clip.limb_degrees, 10.0},
          {"stretch", clip.stretch, 0.02},
          {"foot slide", clip.foot_slide.value_or(0), 0.05},
          {"ground error", clip.ground_error.value_or(0), 0.06}}) {
        if (figure <= limit) continue;
        report.lose("retarget-limit",
                    fmt::format("the {} of the retargeted clip {} is {:.3g}, past the limit of {}",
                                what, in_quotes(clip.name), figure, limit));
    }
}

/// One for each of the source's clips, or none if their keys are to be copied. The source may have
/// been given the character's names for that.
std::vector<RetargetedTracks> retarget_all(Character& character, ClipSource& source,
                                           const HumanoidMap& map, RetargetJob& job,
                                           Report& report) {
    std::vector<RetargetedTracks> results;
    if (const std::vector<ChainPair> chains = map.chains(character, source.character);
        !chains.empty()) {
        for (const Clip& clip : source.character.clips)
            results.push_back(retarget_chains(source.character, clip, character, chains, report));
        return results;
    }
    map.state_roles(character);
    map.state_source_roles(source.character, source.file_stem);
    const Humanoid our_roles = find_humanoid(character);
    const Humanoid their_roles = find_humanoid(source.character);
    if (!job.options.write_map.empty()) {
        job.roles = role_names(character, our_roles);
        job.source_roles[source.file_stem] = role_names(source.character, their_roles);
    }
    const bool has_map = !job.map.path.empty();
    const bool is_asked = job.options.when == Retarget::always || has_map;
    if (!our_roles.is_whole() || !their_roles.is_whole()) {
        // An animal's own clips need no roles.
        if (!is_asked || (!has_map && !our_roles.is_whole() &&
                          has_limbs(character, source.character, their_roles) &&
                          takes_copied_keys(character, source, report)))
            return {};
    }
    require_humanoid(source.character, their_roles, "it");
    require_humanoid(character, our_roles, "the character");

    const Figure ours(character, our_roles, false);
    const Figure theirs(source.character, their_roles, true);
    const bool is_as_large =
        !source.has_unit || std::abs(ours.leg_length / theirs.leg_length - 1) <= 0.05;
    if (!has_map && is_as_large && (!is_asked || is_same_skeleton(ours, theirs, source.has_unit)) &&
        takes_copied_keys(character, source, report))
        return {};
    if (const std::vector<Index> twins =
            has_map ? std::vector<Index>() : identical_joints(ours, theirs);
        !twins.empty()) {
        ClipSource renamed = source;
        renamed.has_unit =
            source.has_unit && std::abs(ours.leg_length / theirs.leg_length - 1) < 1e-4;
        for (std::size_t node = 0; node < twins.size(); ++node) {
            if (twins[node] != no_index)
                renamed.character.nodes[node].name = character.nodes[twins[node]].name;
        }
        if (takes_copied_keys(character, renamed, report)) {
            source = std::move(renamed);
            return {};
        }
    }
    for (const Clip& clip : source.character.clips)
        results.push_back(retarget_clip(theirs, clip, ours, report));
    return results;
}

/// Plays the source's expressions and the character's constraints in the clips from `first` on.
void finish_vrm_clips(Character& character, std::size_t first,
                      std::span<const avatar::ExpressionKeys> expressions, const Limits& limits,
                      Report& report) {
    const std::span<Clip> clips = std::span(character.clips).subspan(first);
    for (std::size_t at = 0; at < clips.size() && clips.size() == expressions.size(); ++at)
        avatar::play_expressions(character, expressions[at], clips[at], report);
    Budget budget(limits, &report);
    avatar::bake_constraints(character, first, budget, report);
}

}  // namespace

void add_motion(Character& character, ClipSource source, const Limits& limits, RetargetJob& job,
                Report& report) {
    // Each name may be for only some of the sources.
    std::vector<std::string> names = job.options.clips;
    std::erase_if(names, [&](const std::string& name) {
        return clips_named(source.character, name).empty();
    });
    job.used_names.insert(names.begin(), names.end());
    if (!job.options.clips.empty())
        keep_clips(source.character, names.empty() ? job.options.clips : names);
    std::vector<RetargetedTracks> results;
    const std::vector<avatar::ExpressionKeys> expressions =
        avatar::take_expressions(source.character, report);
    if (job.options.when != Retarget::never && !source.character.clips.empty()) {
        if (job.map.path.empty() && avatar::plays_by_vrm_rule(character, source.character)) {
            source.retargeted = avatar::play_bones(character, source.character, report);
        } else {
            results = retarget_all(character, source, HumanoidMap(job.map, limits), job, report);
        }
    }
    for (RetargetedTracks& result : results) source.retargeted.push_back(std::move(result.tracks));
    const std::size_t first = character.clips.size();
    add_clips(character, std::move(source), report);
    finish_vrm_clips(character, first, expressions, limits, report);
    job.added_clips += character.clips.size() - first;
    std::vector<bool> is_kept(character.clips.size(), job.kept_clips.empty());
    for (const std::string& name : job.kept_clips) {
        for (const Index clip : clips_named(character, name)) is_kept[clip] = true;
    }
    for (std::size_t at = 0; at < results.size(); ++at) {
        if (!is_kept[first + at]) continue;
        results[at].figures.name = character.clips[first + at].name;
        report_figures(job.clips.emplace_back(results[at].figures), report);
    }
    if (job.options.when == Retarget::automatic && job.map.path.empty()) {
        report.note(
            "clips-retargeted",
            "retargeted clips that are for another humanoid; --no-retarget copies their keys",
            results.size());
    }
}

std::vector<RetargetedClip> retarget(Character& character, Character source, Report& report,
                                     const RetargetOptions& options) {
    RetargetJob job{options, {options.map}};
    const std::string stem =
        source.origin.files.empty() ? "clip" : path_text(source.origin.files[0].stem());
    const bool has_unit = source.origin.traits.has_unit;
    std::ranges::copy(source.origin.files, std::back_inserter(character.origin.files));
    add_motion(character, {std::move(source), stem, has_unit}, {}, job, report);
    return job.clips;
}

}  // namespace sinew

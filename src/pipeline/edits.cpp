#include <fmt/ranges.h>

#include "animation/clip_time.hpp"
#include "animation/root_motion.hpp"
#include "animation/tracks.hpp"
#include "avatar/settings.hpp"
#include "base/messages.hpp"
#include "edit/choose_meshes.hpp"
#include "edit/engine_space.hpp"
#include "edit/levels.hpp"
#include "pack/reduce_keys.hpp"
#include "pipeline/humanoid_map.hpp"
#include "pipeline/steps.hpp"
#include "skeleton/bind_pose.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/humanoid.hpp"
#include "weights/tools/scope.hpp"

namespace sinew {
namespace {

void rename_clips(Character& character, const Edits& edits) {
    std::vector<Index> clips;
    for (const ClipRename& rename : edits.renames)
        clips.push_back(find_clip(character, rename.clip));
    for (std::size_t at = 0; at < clips.size(); ++at)
        character.clips[clips[at]].name = edits.renames[at].name;
    for (Index clip = 0; clip < character.clips.size(); ++clip) {
        const std::string& name = character.clips[clip].name;
        const bool is_new = !edits.ranges.empty() || std::ranges::count(clips, clip) > 0;
        if (is_new && std::ranges::count(character.clips, name, &Clip::name) > 1) {
            throw Error(ErrorCode::usage, "two clips would be called " + in_quotes(name),
                        "Give each a name of its own.");
        }
    }
}

Index choose_root(const Character& character, const std::string& name, bool with_turn,
                  Report& report) {
    if (!name.empty()) return one_node_named(character, name);
    Index root = find_motion_root(character, character.clips);
    if (root == no_index && with_turn) root = find_humanoid(character).hips;
    if (root == no_index) {
        report.warn("no-root-motion", "no joint travels, so there is no root motion");
    } else {
        report.note("root-found",
                    "took the root motion from " + in_quotes(character.nodes[root].name));
    }
    return root;
}

std::vector<RootMotionEdit> for_each_clip(const Character& character, const Edits& edits) {
    std::vector each(character.clips.size(),
                     edits.root_turn ? RootMotionEdit::travel_and_turn : RootMotionEdit::travel);
    return each;
}

/// Those that the user names, and a VRM's bones, springs, colliders and constraints.
std::vector<bool> nodes_to_keep(const Character& character, const Edits& edits) {
    std::vector<bool> kept = nodes_named(character, edits.kept_joints);
    const std::vector<bool> is_in_vrm = avatar::Settings(character).named_nodes();
    for (std::size_t node = 0; node < kept.size(); ++node)
        kept[node] = kept[node] || is_in_vrm[node];
    return kept;
}

void prune(Character& character, const Edits& edits, Report& report) {
    if (character.instances.empty()) {
        throw Error(ErrorCode::usage, "with no mesh, every joint would be pruned",
                    "Name the character before its clips, and add --no-mesh.");
    }
    report.note("joints-pruned", "removed nodes that move nothing",
                prune_nodes(character, nodes_to_keep(character, edits)));
}

void drop_controls(Character& character, const Edits& edits, Report& report) {
    std::vector<bool> kept = nodes_to_keep(character, edits);
    const std::vector<bool> is_in_skeleton = character_nodes(character);
    for (std::size_t node = 0; node < kept.size(); ++node)
        kept[node] = kept[node] || is_in_skeleton[node];
    report.note("controls-dropped", "removed a rig's controls and helpers",
                prune_nodes(character, kept));
}

void state_found_roles(Character& character) {
    const Humanoid roles = find_humanoid(character);
    if (!roles.is_whole()) {
        throw Error(ErrorCode::mismatch,
                    fmt::format("no whole humanoid was found: there is no joint for {}",
                                fmt::join(roles.missing_roles(), ", ")),
                    "Give the joints with --map, or leave out --humanoid.");
    }
    for (const auto& [role, name] : role_names(character, roles))
        character.stated_roles[role] = name;
}

}  // namespace

Index one_node_named(const Character& character, const std::string& name) {
    const std::vector<bool> is_named = nodes_named(character, std::array{name});
    if (std::count(is_named.begin(), is_named.end(), true) > 1) {
        throw Error(ErrorCode::usage, in_quotes(name) + " could be several joints",
                    "Give a path such as rig|hips.");
    }
    return static_cast<Index>(std::find(is_named.begin(), is_named.end(), true) - is_named.begin());
}

void cut_ranges(Character& character, std::span<const ClipRange> ranges) {
    if (character.clips.size() != 1) {
        throw Error(
            ErrorCode::usage,
            fmt::format("ranges are cut from one clip, and there are {}", character.clips.size()),
            "Choose one with --clip.");
    }
    const Clip whole = std::move(character.clips[0]);
    character.clips.clear();
    for (const ClipRange& range : ranges) {
        const double unit = range.in_seconds ? 1 : 1 / whole.rate;
        if (!(range.start >= 0 && range.start <= range.end &&
              range.end * unit <= whole.duration + 1e-3)) {
            throw Error(ErrorCode::usage,
                        fmt::format("the range of {} is not within {}", in_quotes(range.name),
                                    in_quotes(whole.name)),
                        fmt::format("Give frames from 0 to {:.6g}, or seconds up to {:.6g}.",
                                    whole.duration * whole.rate, whole.duration));
        }
        character.clips.push_back(cut_clip(whole, std::min(range.start * unit, whole.duration),
                                           std::min(range.end * unit, whole.duration)));
        character.clips.back().name = range.name;
    }
}

void ground_root_motion(Character& character, const std::string& root,
                        std::span<const RootMotionEdit> edits, Report& report) {
    if (character.nodes.empty()) return;
    // Clips that stay on the spot get the node too, so that all of a project's skeletons agree.
    const Index found = choose_root(
        character, root, std::ranges::count(edits, RootMotionEdit::travel_and_turn) > 0, report);
    std::string name = "root_motion";
    while (std::ranges::count(character.nodes, name, &Node::name) > 0) name += '_';
    move_root_motion_to_ground(character, {found == no_index ? 0 : found, !root.empty()}, edits,
                               name);
}

void edit_motion(Character& character, const Edits& edits, Report& report) {
    choose_meshes(character, edits.meshes, edits.dropped_meshes);
    if (!edits.ranges.empty()) cut_ranges(character, edits.ranges);
    rename_clips(character, edits);
    for (Clip& clip : character.clips) {
        if (edits.trim) clip = trim_clip(clip);
    }
    finish_clips(character, edits);
    if (edits.root_motion != RootMotion::strip) return;
    if (const Index root = choose_root(character, edits.root, edits.root_turn, report);
        root != no_index)
        strip_root_motion(character, {root, !edits.root.empty()}, for_each_clip(character, edits));
}

void edit_storage(Character& character, const Edits& edits, Report& report) {
    if (!(edits.rate.value_or(1) >= 1e-3 && edits.rate.value_or(1) <= 1e5 &&
          edits.thin.value_or(0) >= 0)) {
        throw Error(ErrorCode::usage, "the rate or the tolerance is out of range",
                    "Give a rate such as 30, and a length such as 1mm.");
    }
    if (edits.root_motion == RootMotion::ground)
        ground_root_motion(character, edits.root, for_each_clip(character, edits), report);
    if (edits.drop_controls) drop_controls(character, edits, report);
    if (edits.prune_joints) prune(character, edits, report);
    if (edits.humanoid) state_found_roles(character);
    // Retargeting starts from the bind pose, which only the skins hold.
    if (edits.humanoid && edits.drop_meshes) replace_stored_pose(character, bind_pose(character));
    for (Clip& clip : character.clips) {
        if (edits.rate) clip = resample_clip(std::move(clip), *edits.rate);
    }
    if (edits.thin)
        report.note("keys-thinned", "left out keys",
                    pack::reduce_keys(character, *edits.thin, report));
}

void drop_meshes(Character& character, Report& report) {
    for (const Clip& clip : character.clips) {
        report.warn("morph-keys-left-out", "the keys of morphs went with their meshes",
                    clip.morph_tracks.size());
    }
    keep_instances(character, std::vector<bool>(character.instances.size()));
    character.images.clear();
}

void apply_edits(Character& character, const Edits& edits, Report& report) {
    edit_motion(character, edits, report);
    edit_storage(character, edits, report);
    if (edits.drop_meshes) drop_meshes(character, report);
}

void keep_level(Character& character, unsigned level) {
    character = at_level(std::move(character), level);
}

void convert_space(Character& character, const SpaceRequest& space) {
    enter_space(character, complete(space));
}

}  // namespace sinew

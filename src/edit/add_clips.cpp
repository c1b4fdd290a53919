#include "edit/add_clips.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "animation/rest_fit.hpp"
#include "animation/skeleton_check.hpp"
#include "base/messages.hpp"
#include "edit/append_meshes.hpp"
#include "edit/levels.hpp"
#include "edit/space.hpp"
#include "edit/vrm_properties.hpp"
#include "pose/clip_queries.hpp"
#include "skeleton/match_skeletons.hpp"
#include "skeleton/node_finder.hpp"

namespace sinew {
namespace {

/// Points one character's tracks at the nodes and morphs of another.
class TrackMatcher {
public:
    TrackMatcher(const Character& source, const Character& target)
        : source_(source), target_(target), matches_(match_skeletons(source, target)) {
        for (const std::vector<Index>& found : matches_)
            counterparts_.push_back(found.size() == 1 ? found[0] : no_index);
    }

    [[nodiscard]] RestFit rest_fit() const { return {source_, target_, counterparts_}; }

    [[nodiscard]] std::span<const Index> counterparts() const { return counterparts_; }

    [[nodiscard]] Clip match(Clip clip, const RestFit& fit) {
        std::set<Index> taken;
        for (NodeTrack& track : clip.node_tracks) {
            const std::string& name = source_.nodes[track.node].name;
            const std::vector<Index>& found = matches_[track.node];
            if (found.size() > 1 || (found.size() == 1 && !taken.insert(found[0]).second)) {
                throw Error(
                    ErrorCode::mismatch,
                    fmt::format("the name {} does not single out one node", in_quotes(name)),
                    "Give the joints different names in both files.");
            }
            if (found.empty()) {
                leave_out(name, moves(track));
            } else {
                fit.adapt(track);
            }
            track.node = counterparts_[track.node];
        }
        std::erase_if(clip.node_tracks, [](const NodeTrack& t) { return t.node == no_index; });

        std::set<std::pair<Index, Index>> taken_morphs;
        for (MorphTrack& track : clip.morph_tracks) {
            const Mesh& mesh = source_.meshes[track.mesh];
            const std::string& name = mesh.morphs[track.morph].name;
            const auto found = find_morph(mesh.name, name);
            std::tie(track.mesh, track.morph) = found;
            if (!taken_morphs.insert(found).second) track.mesh = no_index;
            if (track.mesh == no_index) leave_out(name, changes(track.weight));
        }
        std::erase_if(clip.morph_tracks, [](const MorphTrack& t) { return t.mesh == no_index; });
        clip.visibility_tracks = match(clip.visibility_tracks);
        return clip;
    }

    void report_unmatched(Report& report) const {
        std::string message =
            "left out keys for what the character lacks: " + list_names(unmatched());
        if (leaves_out_motion_) {
            report.warn("orphan-track", std::move(message), unmatched_.size());
        } else {
            report.note("orphan-track", std::move(message), unmatched_.size());
        }
    }

    [[nodiscard]] std::vector<std::string> unmatched() const {
        return {unmatched_.begin(), unmatched_.end()};
    }

private:
    void leave_out(const std::string& name, bool has_motion) {
        unmatched_.insert(name);
        leaves_out_motion_ = leaves_out_motion_ || has_motion;
    }

    /// Every instance on a node's counterpart takes the keys of the node's first.
    std::vector<VisibilityTrack> match(const std::vector<VisibilityTrack>& tracks) {
        std::map<Index, const VisibilityTrack*> of_node;
        for (const VisibilityTrack& track : tracks) {
            const Index node = source_.instances[track.instance].node;
            if (counterparts_[node] == no_index) {
                leave_out(source_.nodes[node].name, changes(track.visible));
            } else {
                of_node.try_emplace(counterparts_[node], &track);
            }
        }
        std::vector<VisibilityTrack> moved;
        for (Index instance = 0; instance < target_.instances.size(); ++instance) {
            const auto found = of_node.find(target_.instances[instance].node);
            if (found != of_node.end()) moved.push_back({instance, found->second->visible});
        }
        return moved;
    }

    /// Prefers the mesh of the same name.
    [[nodiscard]] std::pair<Index, Index> find_morph(std::string_view mesh_name,
                                                     const std::string& name) const {
        std::pair<Index, Index> best{no_index, no_index};
        const std::vector<bool> is_lower = lower_meshes(target_);
        for (Index mesh = 0; mesh < target_.meshes.size(); ++mesh) {
            const std::vector<Morph>& morphs = target_.meshes[mesh].morphs;
            const auto found = std::ranges::find(morphs, name, &Morph::name);
            if (found == morphs.end() || is_lower[mesh]) continue;
            if (best.first == no_index ||
                bare_name(target_.meshes[mesh].name) == bare_name(mesh_name)) {
                best = {mesh, static_cast<Index>(found - morphs.begin())};
            }
        }
        return best;
    }

    const Character& source_;
    const Character& target_;
    std::vector<std::vector<Index>> matches_;
    std::vector<Index> counterparts_;
    std::set<std::string> unmatched_;
    bool leaves_out_motion_ = false;
};

/// Whether an exporter gave the name. It may stand among the names of a rig and a layer, as in
/// `Armature|mixamo.com|Layer0`.
bool is_meaningless(std::string_view name) {
    static const std::set<std::string, std::less<>> usual{"",
                                                          "action",
                                                          "anim",
                                                          "animation",
                                                          "animstack",
                                                          "armature",
                                                          "armatureaction",
                                                          "baselayer",
                                                          "clip",
                                                          "default",
                                                          "defaulttake",
                                                          "layer",
                                                          "mixamocom",
                                                          "motion",
                                                          "rig",
                                                          "rigaction",
                                                          "root",
                                                          "scene",
                                                          "take",
                                                          "unrealtake",
                                                          "untitled"};
    std::string word;
    for (const char letter : std::string(name) + '|') {
        const auto code = static_cast<unsigned char>(letter);
        if (code >= 0x80) return false;
        if ((code | 0x20U) >= 'a' && (code | 0x20U) <= 'z') word += static_cast<char>(code | 0x20U);
        if (letter != '|') continue;
        if (word == "mixamocom") return true;
        if (!usual.contains(word)) return false;
        word.clear();
    }
    return true;
}

/// Morphs and visibility still go by name.
void take_retargeted(const Character& character, ClipSource& source, Report& report) {
    TrackMatcher matcher(source.character, character);
    const RestFit fit = matcher.rest_fit();
    for (std::size_t at = 0; at < source.retargeted.size(); ++at) {
        Clip& clip = source.character.clips[at];
        clip.node_tracks.clear();
        clip = matcher.match(std::move(clip), fit);
        clip.node_tracks = std::move(source.retargeted[at]);
    }
    matcher.report_unmatched(report);
}

void copy_keys(const Character& character, ClipSource& source, Report& report) {
    TrackMatcher matcher(source.character, character);
    if (const double ratio = matcher.rest_fit().size_ratio(); !source.has_unit) {
        change_space(source.character, {.scale = ratio}, {.scale = ratio});
        report.note("clips-scaled",
                    fmt::format("took a unit of {} for {:.4g} m, to fit the character",
                                in_quotes(source.file_stem), ratio));
    }
    const RestFit fit = matcher.rest_fit();
    std::vector<Clip>& clips = source.character.clips;
    SkeletonCheck skeletons(source.character, character, matcher.counterparts(), fit);
    const auto is_empty = [](const Clip& clip) {
        return clip.node_tracks.empty() && clip.morph_tracks.empty() &&
               clip.visibility_tracks.empty();
    };
    std::vector<std::string> lost;
    for (Clip& clip : clips) {
        Clip added = matcher.match(clip, fit);
        if (moves(clip) && is_empty(added)) lost.push_back(clip.name);
        skeletons.measure(clip, added);
        clip = std::move(added);
    }
    const std::size_t empty = std::erase_if(clips, is_empty);
    const std::vector<std::string> unmatched = matcher.unmatched();
    if (clips.empty()) {
        throw Error(ErrorCode::mismatch,
                    unmatched.empty() ? "it has no motion to add to the character"
                                      : "the character has none of the nodes that it moves: " +
                                            list_names(unmatched),
                    "Name the character first, and after it files with clips for its skeleton.");
    }
    report.note("empty-clip", "left out clips with no key for the character", empty - lost.size());
    report.lose("foreign-clip",
                "left out clips that move nothing of the character: " + list_names(lost),
                lost.size());
    matcher.report_unmatched(report);
    fit.report(report);
    skeletons.report(report);
}

}  // namespace

void append_clips(Character& character, std::vector<Clip> clips, Report& report) {
    std::set<std::string> taken;
    for (const Clip& clip : character.clips) taken.insert(clip.name);
    for (Clip& clip : clips) {
        const std::string wanted = clip.name;
        for (int number = 2; !taken.insert(clip.name).second; ++number)
            clip.name = fmt::format("{}_{}", wanted, number);
        if (clip.name != wanted) {
            report.note("clip-renamed", fmt::format("a second clip {} is now {}", in_quotes(wanted),
                                                    in_quotes(clip.name)));
        }
        character.clips.push_back(std::move(clip));
    }
}

void add_clips(Character& character, ClipSource source, Report& report) {
    source.retargeted.empty() ? copy_keys(character, source, report)
                              : take_retargeted(character, source, report);
    add_credit(character, source.character.copyright);
    // A .vrma has no place for a licence, so a clip that claims no rights leaves the character's.
    if (!source.character.copyright.empty() || !vrm_metas(source.character).empty())
        add_vrm_terms(character, source.character);
    for (Clip& clip : source.character.clips) {
        if (is_meaningless(clip.name)) clip.name = source.file_stem;
    }
    append_clips(character, std::move(source.character.clips), report);
}

}  // namespace sinew

#include "edit/clips.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "edit/match_nodes.hpp"
#include "model/math.hpp"
#include "model/messages.hpp"

namespace sinew {
namespace {

/// Points one character's tracks at the nodes and morphs of another.
class Retargeter {
public:
    Retargeter(const Character& source, const Character& target)
        : source_(source), target_(target), finder_(target.nodes) {}

    void retarget(Clip& clip) {
        std::set<Index> taken;
        for (NodeTrack& track : clip.node_tracks) {
            const std::string& name = source_.nodes[track.node].name;
            const std::vector<Index> found = finder_.find(node_path(source_.nodes, track.node));
            if (found.size() > 1 || (found.size() == 1 && !taken.insert(found[0]).second)) {
                throw Error(
                    ErrorCode::mismatch,
                    fmt::format("the name {} does not single out one node", in_quotes(name)),
                    "Give the joints different names in both files.");
            }
            if (found.empty()) unmatched_.insert(name);
            track.node = found.empty() ? no_index : found[0];
        }
        std::erase_if(clip.node_tracks, [](const NodeTrack& t) { return t.node == no_index; });

        std::set<std::pair<Index, Index>> taken_morphs;
        for (MorphTrack& track : clip.morph_tracks) {
            const Mesh& mesh = source_.meshes[track.mesh];
            const std::string& name = mesh.morphs[track.morph].name;
            const auto found = find_morph(mesh.name, name);
            std::tie(track.mesh, track.morph) = found;
            if (!taken_morphs.insert(found).second) track.mesh = no_index;
            if (track.mesh == no_index) unmatched_.insert(name);
        }
        std::erase_if(clip.morph_tracks, [](const MorphTrack& t) { return t.mesh == no_index; });
    }

    [[nodiscard]] std::vector<std::string> unmatched() const {
        return {unmatched_.begin(), unmatched_.end()};
    }

private:
    /// Prefers the mesh of the same name.
    [[nodiscard]] std::pair<Index, Index> find_morph(std::string_view mesh_name,
                                                     const std::string& name) const {
        std::pair<Index, Index> best{no_index, no_index};
        for (Index mesh = 0; mesh < target_.meshes.size(); ++mesh) {
            const std::vector<Morph>& morphs = target_.meshes[mesh].morphs;
            const auto found = std::ranges::find(morphs, name, &Morph::name);
            if (found == morphs.end()) continue;
            if (best.first == no_index ||
                bare_name(target_.meshes[mesh].name) == bare_name(mesh_name)) {
                best = {mesh, static_cast<Index>(found - morphs.begin())};
            }
        }
        return best;
    }

    const Character& source_;
    const Character& target_;
    NodeFinder finder_;
    std::set<std::string> unmatched_;
};

template <class Value>
double distance(const Value& a, const Value& b) {
    return glm::length(a - b);
}

double distance(const Quat& a, const Quat& b) {
    return std::min(glm::length(a - b), glm::length(a + b));
}

template <class Value>
bool changes(const Keys<Value>& keys) {
    // Exporters bake still channels with noise in the last digits of a float.
    constexpr double noise = 1e-6;
    const auto differs = [&](const Value& value) {
        return distance(value, keys.values[0]) > noise;
    };
    const auto slopes = [](const Value& slope) { return glm::length(slope) > noise; };
    return keys.times.size() > 1 && (std::ranges::any_of(keys.values, differs) ||
                                     std::ranges::any_of(keys.in_slopes, slopes) ||
                                     std::ranges::any_of(keys.out_slopes, slopes));
}

}  // namespace

bool moves(const Clip& clip) {
    const auto moves_node = [](const NodeTrack& track) {
        return changes(track.translation) || changes(track.rotation) || changes(track.scale);
    };
    if (clip.duration == 0) return false;
    return std::ranges::any_of(clip.node_tracks, moves_node) ||
           std::ranges::any_of(clip.morph_tracks,
                               [](const MorphTrack& track) { return changes(track.weight); });
}

std::vector<double> frame_times(const Clip& clip, std::size_t most) {
    const double last_frame = std::ceil(std::max(0.0, clip.duration * clip.rate - 1e-3));
    const double steps = std::min(last_frame, static_cast<double>(most - 1));
    std::vector<double> times{0};
    for (std::size_t step = 1; static_cast<double>(step) <= steps; ++step) {
        const double frame = std::round(static_cast<double>(step) / steps * last_frame);
        times.push_back(std::min(frame / clip.rate, clip.duration));
    }
    return times;
}

void add_clips(Character& character, Character source, Report& report) {
    Retargeter retargeter(source, character);
    std::size_t matched = 0;
    for (Clip& clip : source.clips) {
        retargeter.retarget(clip);
        matched += clip.node_tracks.size() + clip.morph_tracks.size();
    }
    const std::vector<std::string> unmatched = retargeter.unmatched();
    if (matched == 0) {
        throw Error(ErrorCode::mismatch,
                    unmatched.empty() ? "it has no motion to add to the character"
                                      : "the character has none of the nodes that it moves: " +
                                            list_names(unmatched),
                    "Name the character first, and after it files with clips for its skeleton.");
    }
    report.warn("orphan-track",
                "left out keys for what the character lacks: " + list_names(unmatched),
                unmatched.size());
    std::ranges::move(source.clips, std::back_inserter(character.clips));
}

void keep_clips(Character& character, std::span<const std::string> names_or_numbers) {
    std::vector<Index> chosen;
    for (const std::string& wanted : names_or_numbers) {
        const Index clip = find_clip(character, wanted);
        if (std::ranges::find(chosen, clip) == chosen.end()) chosen.push_back(clip);
    }
    std::vector<Clip> kept;
    kept.reserve(chosen.size());
    for (const Index clip : chosen) kept.push_back(std::move(character.clips[clip]));
    character.clips = std::move(kept);
}

}  // namespace sinew

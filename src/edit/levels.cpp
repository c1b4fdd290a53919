#include "edit/levels.hpp"

#include <algorithm>
#include <set>

#include "edit/choose_meshes.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew {
namespace {

/// For each node, how many things would go with it if another took its place.
std::vector<std::size_t> count_dependants(const Character& character) {
    const std::vector<bool> is_joint = joint_nodes(character);
    std::vector<std::size_t> counts(is_joint.begin(), is_joint.end());
    for (const Node& node : character.nodes) {
        if (node.parent != no_index) ++counts[node.parent];
    }
    for (const Instance& instance : character.instances) ++counts[instance.node];
    for (const Clip& clip : character.clips) {
        for (const NodeTrack& track : clip.node_tracks) ++counts[track.node];
    }
    return counts;
}

/// Adds a copy of each track whose `target` is `from`, for `to`.
template <class Track>
void copy_tracks(std::vector<Track>& tracks, Index Track::*target, Index from, Index to) {
    for (std::size_t at = 0, count = tracks.size(); at < count; ++at) {
        if (tracks[at].*target != from) continue;
        tracks.push_back(tracks[at]);
        tracks.back().*target = to;
    }
}

}  // namespace

std::vector<std::vector<LevelOfDetail>> levels_by_mesh(const Character& character) {
    std::vector<std::vector<LevelOfDetail>> levels(character.meshes.size());
    for (const LevelOfDetail& level : character.levels) levels[level.full_mesh].push_back(level);
    return levels;
}

std::vector<bool> lower_meshes(const Character& character) {
    std::vector<bool> is_lower(character.meshes.size());
    for (const LevelOfDetail& level : character.levels) is_lower[level.mesh] = true;
    return is_lower;
}

std::size_t count_levels(const Character& character) {
    std::size_t most = 0;
    for (const auto& levels : levels_by_mesh(character)) most = std::max(most, levels.size());
    return most;
}

std::string level_name(const std::string& name, std::size_t level) {
    return name + "_LOD" + std::to_string(level);
}

void drop_levels(Character& character) {
    if (character.levels.empty()) return;
    std::vector<bool> is_kept = lower_meshes(character);
    is_kept.flip();
    keep_meshes(character, is_kept);
}

void drop_outdated_levels(Character& character, Report& report) {
    report.warn("levels-outdated",
                "left out levels of detail, since the full meshes change: add them with --lod",
                count_levels(character));
    drop_levels(character);
}

Character at_level(Character character, std::size_t level) {
    for (const std::vector<LevelOfDetail>& levels : levels_by_mesh(character)) {
        if (levels.empty() || level == 0) continue;
        const LevelOfDetail& chosen = levels[std::min(level, levels.size()) - 1];
        Mesh& full = character.meshes[chosen.full_mesh];
        Mesh& lower = character.meshes[chosen.mesh];
        lower.name = full.name;
        lower.properties = full.properties;
        for (std::size_t morph = 0; morph < full.morphs.size(); ++morph)
            lower.morphs[morph].weight = full.morphs[morph].weight;
        std::swap(full, lower);
    }
    drop_levels(character);
    return character;
}

std::vector<PlacedLevel> place_levels(Character& character) {
    const std::vector<std::vector<LevelOfDetail>> levels = levels_by_mesh(character);
    const std::vector<std::size_t> dependants = count_dependants(character);
    std::vector<Node>& nodes = character.nodes;
    std::vector<PlacedLevel> placed;
    const auto count = static_cast<Index>(character.instances.size());
    for (Index at = 0; at < count; ++at) {
        auto [node, mesh, visible] = character.instances[at];
        if (levels[mesh].empty()) continue;
        const std::string name = nodes[node].name;
        if (dependants[node] > 1) {
            nodes.push_back({level_name(name, 0), node, {}, NodeKind::helper});
            node = character.instances[at].node = static_cast<Index>(nodes.size() - 1);
        }
        std::size_t number = 0;
        for (const LevelOfDetail& level : levels[mesh]) {
            const auto instance = static_cast<Index>(character.instances.size());
            placed.push_back({at, instance, level.error});
            character.instances.push_back({static_cast<Index>(nodes.size()), level.mesh, visible});
            nodes.push_back({level_name(name, ++number), nodes[node].parent, nodes[node].local});
            for (Clip& clip : character.clips)
                copy_tracks(clip.visibility_tracks, &VisibilityTrack::instance, at, instance);
        }
    }
    for (const LevelOfDetail& level : character.levels) {
        for (Clip& clip : character.clips)
            copy_tracks(clip.morph_tracks, &MorphTrack::mesh, level.full_mesh, level.mesh);
    }
    character.levels.clear();
    return placed;
}

void unplace_levels(Character& character, std::span<const PlacedLevel> placed) {
    if (placed.empty()) return;
    validate(character);
    std::vector<bool> keeps_instance(character.instances.size(), true);
    std::vector<bool> keeps_node(character.nodes.size(), true);
    std::set<Index> taken;
    for (const auto& [full, instance, error] : placed) {
        const Instance& lower = character.instances[instance];
        keeps_instance[instance] = false;
        keeps_node[lower.node] = false;
        if (taken.insert(lower.mesh).second)
            character.levels.push_back({character.instances[full].mesh, lower.mesh, error});
    }
    for (Clip& clip : character.clips) {
        std::erase_if(clip.morph_tracks,
                      [&](const MorphTrack& track) { return taken.contains(track.mesh); });
    }
    keep_only_instances(character, keeps_instance);
    validate(character);
    prune_nodes(character, keeps_node);
}

}  // namespace sinew

#include "formats/fbx/levels.hpp"

#include <set>

#include <fmt/format.h>

#include "skeleton/hierarchy.hpp"

namespace sinew::fbx {

void write_lod_group(writing::Scene& scene, writing::Id model, const std::string& name,
                     std::span<const LevelOfDetail> levels, double metres_per_unit) {
    // At 1080 lines and 60 degrees, a length covers about a pixel from this many times as far.
    constexpr double distance_per_error = 1000;
    const auto [id, entry] = scene.add("NodeAttribute", name, "NodeAttribute", "LodGroup");
    writing::Entry& properties = entry.add("Properties70");
    properties.property("WorldSpace", "bool", "", 1);
    double centimetres = 0;
    for (std::size_t at = 0; at < levels.size(); ++at) {
        centimetres = std::max(centimetres + 1,
                               levels[at].error * metres_per_unit * 100 * distance_per_error);
        properties.property(fmt::format("Thresholds|Level{}", at), "Distance", "", centimetres,
                            "cm");
    }
    for (std::size_t at = 0; at <= levels.size(); ++at)
        properties.property(fmt::format("DisplayLevels|Level{}", at), "enum", "", 0);
    scene.connect(id, model);
}

std::vector<PlacedLevel> find_levels(const Hierarchy& hierarchy, const Character& character,
                                     Report& report) {
    std::map<Index, Index> first_in_group;
    std::set<Index> groups_read;
    std::vector<PlacedLevel> levels;
    for (Index at = 0; at < character.instances.size(); ++at) {
        const Node& node = character.nodes[character.instances[at].node];
        if (node.parent == no_index || hierarchy.models[node.parent]->subtype != "LodGroup")
            continue;
        const Index full = first_in_group.try_emplace(node.parent, at).first->second;
        const auto stated = std::ranges::find(node.properties, lod_error_property, &Property::name);
        if (full == at || stated == node.properties.end()) continue;
        if (const double* error = std::get_if<double>(&stated->value)) {
            levels.push_back({full, at, *error});
            groups_read.insert(node.parent);
        }
    }
    const auto groups = std::ranges::count_if(
        hierarchy.models, [](const Object* model) { return model->subtype == "LodGroup"; });
    report.warn("lod-group", "all levels of detail are shown at once: export the one that you want",
                static_cast<std::size_t>(groups) - groups_read.size());
    return levels;
}

void read_levels(std::span<const PlacedLevel> levels, Character& character) {
    if (levels.empty()) return;
    unplace_levels(character, levels);
    const std::vector<std::vector<LevelOfDetail>> of_mesh = levels_by_mesh(character);
    std::vector<bool> is_kept(character.nodes.size(), true);
    std::vector<bool> is_moved(character.nodes.size());
    for (const Clip& clip : character.clips) {
        for (const NodeTrack& track : clip.node_tracks) is_moved[track.node] = true;
    }
    const std::string suffix = level_name("", 0);
    for (Instance& instance : character.instances) {
        const Node& node = character.nodes[instance.node];
        if (of_mesh[instance.mesh].empty() || node.parent == no_index || is_moved[instance.node] ||
            node.local.matrix() != Mat4(1.0))
            continue;
        std::string& name = character.meshes[instance.mesh].name;
        if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
        is_kept[instance.node] = false;
        instance.node = node.parent;
    }
    prune_nodes(character, is_kept);
}

}  // namespace sinew::fbx

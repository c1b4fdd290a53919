#include "formats/gltf/levels.hpp"

#include "base/messages.hpp"
#include "formats/gltf/asset.hpp"

namespace sinew::gltf {

void link_levels(std::span<const PlacedLevel> levels, const Arrangement& arrangement,
                 Asset& asset) {
    std::map<Index, Index> node_of;
    for (const Placement& placement : arrangement.placements)
        node_of[placement.source] = placement.instance.node;
    for (const auto& [full, instance, error] : levels) {
        const Index node = node_of.at(instance);
        nlohmann::json& nodes = asset.root["nodes"];
        nodes[node_of.at(full)]["extensions"][lod_extension]["ids"].push_back(node);
        nodes[node]["extras"]["sinew"]["lod_error"] = error;
        const Index parent = arrangement.nodes[node].parent;
        nlohmann::json& siblings =
            parent == no_index ? asset.root["scenes"][0]["nodes"] : nodes[parent]["children"];
        siblings.erase(std::find(siblings.begin(), siblings.end(), node));
        asset.use_extension(lod_extension);
    }
}

bool has_own_levels(const Json& root) {
    return std::ranges::any_of(root["nodes"].items(), [](const Json& node) {
        return static_cast<bool>(node.own_extra("lod_error"));
    });
}

std::vector<LevelNodes> find_levels(Document& document, std::span<NodeLink> links) {
    const Json nodes = document.root()["nodes"];
    std::vector<LevelNodes> levels;
    if (!has_own_levels(document.root())) return levels;
    for (Index full = 0; full < links.size(); ++full) {
        const Json node = nodes.item(full);
        if (!links[full].in_scene || !node["mesh"]) continue;
        for (const Json& id : node.extension(lod_extension)["ids"].items()) {
            const Index lower = id.index_in(nodes);
            const Json error = nodes.item(lower).own_extra("lod_error");
            if (!error || links[lower].in_scene || !nodes.item(lower)["mesh"]) continue;
            levels.push_back({full, lower, error.number()});
            links[lower].in_scene = true;
        }
    }
    return levels;
}

void read_levels(std::span<const LevelNodes> levels, std::span<const NodeLink> links,
                 Character& character) {
    std::map<Index, Index> instance_on;
    for (Index at = 0; at < character.instances.size(); ++at)
        instance_on[character.instances[at].node] = at;
    std::vector<PlacedLevel> placed;
    for (const auto& [full, lower, error] : levels) {
        if (!instance_on.contains(links[full].node) || !instance_on.contains(links[lower].node))
            throw damaged("a node has both GPU instances and a level of detail");
        placed.push_back({instance_on[links[full].node], instance_on[links[lower].node], error});
    }
    unplace_levels(character, placed);
}

}  // namespace sinew::gltf

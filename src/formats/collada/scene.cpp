#include "formats/collada/scene.hpp"

#include <algorithm>

namespace sinew::collada {

Scene::Scene(const Document& document, Element visual_scene) {
    struct Level {
        NodeElement* source;
        Index node;
        std::size_t next_child = 0;
    };
    std::vector<Level> levels{{&read_node(document, visual_scene), no_index}};
    while (!levels.empty()) {
        Level& level = levels.back();
        if (level.next_child == level.source->children.size()) {
            level.source->is_expanding = false;
            if (level.node != no_index) nodes_[level.node].end = static_cast<Index>(nodes_.size());
            levels.pop_back();
            continue;
        }
        NodeElement& child = read_node(document, level.source->children[level.next_child++]);
        if (child.is_expanding) throw document.fault(child.element, "holds an instance of itself");
        if (levels.size() > document.input.options().limits.node_depth)
            throw document.too_deep(child.element, "node-depth");
        child.is_expanding = true;
        levels.push_back({&child, place_node(document, child, level.node)});
    }
}

NodeElement& Scene::read_node(const Document& document, Element element) {
    const auto [known, is_new] = elements_.try_emplace(element);
    NodeElement& node = known->second;
    if (!is_new) return node;
    node = {element, read_transforms(document, element)};
    for (const Element child : element.children()) {
        if (is(child, "node")) node.children.push_back(child);
        if (is(child, "instance_geometry") || is(child, "instance_controller"))
            node.instances.push_back(child);
        if (!is(child, "instance_node")) continue;
        if (const Element other = document.instanced(child, "node")) node.children.push_back(other);
    }
    node.is_visible = document.flag(extra_of(element, "visibility"), true);
    return node;
}

Index Scene::place_node(const Document& document, const NodeElement& source, Index parent) {
    constexpr std::array attributes{"sid", "id", "name"};
    const auto index = static_cast<Index>(nodes_.size());
    // A few nodes that each repeat the next twice make a vast scene.
    std::uint64_t bytes =
        1024 + sizeof(double) * source.transforms.numbers.size() + 64 * source.instances.size();
    for (std::size_t key = 0; key < attributes.size(); ++key) {
        const std::string_view name = source.element.attribute(attributes[key]).value();
        if (!name.empty()) names_[key][name].push_back(index);
        bytes += name.size();
    }
    document.input.budget().spend(1, bytes, "placing the nodes");
    nodes_.push_back({&source, parent});
    return index;
}

std::span<const Index> Scene::named(NodeKey key, std::string_view name) const {
    const auto& names = names_[static_cast<std::size_t>(key)];
    const auto found = names.find(name);
    return found == names.end() ? std::span<const Index>() : found->second;
}

Index Scene::first_below(std::span<const Index> candidates, std::span<const Index> roots) const {
    for (auto candidate = candidates.begin(); candidate != candidates.end();) {
        const auto root = std::ranges::upper_bound(roots, *candidate, {},
                                                   [&](Index node) { return nodes_[node].end; });
        if (root == roots.end()) break;
        if (*root <= *candidate) return *candidate;
        candidate = std::ranges::lower_bound(candidates, *root);
    }
    return no_index;
}

Index Scene::nearest(std::span<const Index> candidates, Index node) const {
    for (; candidates.size() > 1 && node != no_index; node = nodes_[node].parent) {
        if (const Index found = first_below(candidates, {&node, 1}); found != no_index)
            return found;
    }
    return candidates.empty() ? no_index : candidates.front();
}

}  // namespace sinew::collada

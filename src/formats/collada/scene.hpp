#pragma once

#include <array>

#include "formats/collada/transforms.hpp"

namespace sinew::collada {

/// What a `<node>` says, wherever it is placed.
struct NodeElement {
    Element element;
    TransformStack transforms;
    std::vector<Element> children;
    std::vector<Element> instances;  ///< Of geometries and controllers.
    bool is_visible = true;
    bool is_expanding = false;  ///< To meet it again meanwhile is a cycle.
};

/// One place of a node in the scene. `<instance_node>` gives a node several.
struct SceneNode {
    const NodeElement* source = nullptr;
    Index parent = no_index;
    Index end = 0;  ///< The nodes below it follow it, up to here.
};

/// The attributes by which a node is found.
enum class NodeKey { sid, id, name };

/// The nodes of a visual scene, depth first.
class Scene {
public:
    Scene(const Document& document, Element visual_scene);

    [[nodiscard]] const std::vector<SceneNode>& nodes() const { return nodes_; }

    /// The nodes that have this name, ascending.
    [[nodiscard]] std::span<const Index> named(NodeKey key, std::string_view name) const;

    /// The first of `candidates` that is at or below one of `roots`, or `no_index`. Both ascend,
    /// and no root is below another.
    [[nodiscard]] Index first_below(std::span<const Index> candidates,
                                    std::span<const Index> roots) const;

    /// The one of `candidates` that shares the lowest ancestor with `node`, or `no_index`.
    [[nodiscard]] Index nearest(std::span<const Index> candidates, Index node) const;

private:
    NodeElement& read_node(const Document& document, Element element);
    Index place_node(const Document& document, const NodeElement& source, Index parent);

    std::map<Element, NodeElement> elements_;
    std::vector<SceneNode> nodes_;
    std::array<std::map<std::string_view, std::vector<Index>>, 3> names_;  ///< By `NodeKey`.
};

}  // namespace sinew::collada

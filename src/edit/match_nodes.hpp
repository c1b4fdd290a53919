#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/model/character.hpp"

namespace sinew {

/// Such as `root|hips|spine`. Helper nodes among the ancestors are left out.
std::string node_path(const std::vector<Node>& nodes, Index node);

/// The last step of a path, without its namespace: `|rig:root|rig:hips` gives `hips`.
std::string_view bare_name(std::string_view path);

/// Finds a character's nodes by the names that another file has for them.
class NodeFinder {
public:
    explicit NodeFinder(const std::vector<Node>& nodes);

    /// The nodes that fit a name or path best: those with the same bare name, then with the same
    /// namespace, then with the most ancestors in common. Several mean that it is ambiguous.
    [[nodiscard]] std::vector<Index> find(std::string_view path) const;

private:
    const std::vector<Node>& nodes_;
    std::map<std::string_view, std::vector<Index>> by_bare_name_;
};

}  // namespace sinew

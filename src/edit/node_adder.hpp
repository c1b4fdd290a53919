#pragma once

#include <set>
#include <string>

#include "sinew/model/character.hpp"

namespace sinew {

/// Appends nodes under names that no other has, since engines and clip libraries find them by name.
class NodeAdder {
public:
    explicit NodeAdder(std::vector<Node>& nodes) : nodes_(nodes) {
        for (const Node& node : nodes) names_.insert(node.name);
    }

    Index add(Node node) {
        const std::string stem = node.name;
        for (int number = 2; !names_.insert(node.name).second; ++number)
            node.name = stem + "_" + std::to_string(number);
        nodes_.push_back(std::move(node));
        return static_cast<Index>(nodes_.size() - 1);
    }

private:
    std::vector<Node>& nodes_;
    std::set<std::string> names_;
};

}  // namespace sinew

#pragma once

#include <vector>

#include "sinew/runtime/clip.hpp"

namespace sinew::runtime {

/// A bit for each target of a skeleton's nodes.
struct TargetSet {
    TargetSet() = default;
    explicit TargetSet(std::size_t node_count) : words((node_count * targets_per_node + 63) / 64) {}

    void insert(std::size_t target) { words[target / 64] |= std::uint64_t{1} << (target % 64); }

    void insert_node(std::size_t node) {
        for (std::size_t part = 0; part < targets_per_node; ++part)
            insert(node * targets_per_node + part);
    }

    [[nodiscard]] bool contains(std::size_t target) const {
        return ((words[target / 64] >> (target % 64)) & 1U) != 0;
    }

    std::vector<std::uint64_t> words;
};

}  // namespace sinew::runtime

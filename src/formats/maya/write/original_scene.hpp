#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "formats/maya/graph/graph.hpp"
#include "sinew/model/character.hpp"

namespace sinew::maya {

/// A transform that can be made an influence. An offset is that of a node's `createNode` statement
/// in a `.ma`, and of its group in a `.mb`.
struct OriginalNode {
    std::string path;                   ///< Its name, or its whole DAG path if that is not unique.
    std::optional<std::size_t> offset;  ///< None if it is in a referenced file.
    bool has_lock = false;              ///< The attribute `lockInfluenceWeights`.
};

/// One mesh's `skinCluster`, as it was read.
struct OriginalSkin {
    Index mesh = no_index;
    OriginalNode cluster;
    /// In a `.ma`, the runs of statements that set its weights.
    std::vector<std::string_view> weight_runs;
    std::vector<Joint> joints;
    Index free_number = 0;  ///< No array of the cluster has an element from this one on.
    Mat4 geom_matrix{1.0};
    bool has_locks = false;   ///< Its influences feed its `lockWeights`.
    bool has_colors = false;  ///< They feed its `influenceColor`.
    std::size_t weights_hash = 0;
    std::size_t method_hash = 0;
    std::vector<double> weight_totals;  ///< For each point.
};

/// What the reader leaves in `Origin::record`, so that weights can go back into the same file.
struct OriginalScene {
    std::shared_ptr<const Bytes> bytes;
    bool had_byte_order_mark = false;
    std::vector<OriginalSkin> skins;
    /// For each node of the character. One that cannot be an influence has no path.
    std::vector<OriginalNode> nodes;
    Mat4 into_model{1.0};  ///< From the file's space to Sinew's.
    std::size_t rest_hash = 0;
};

/// `sources` has the scene's node for each of the character's, and `clusters` has it for each
/// mesh's skin; or null. `character` is in Sinew's space.
OriginalScene record_original(const Graph& graph, const Character& character,
                              std::span<const SceneNode* const> sources,
                              std::span<const SceneNode* const> clusters, const Mat4& into_model);

}  // namespace sinew::maya

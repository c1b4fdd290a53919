#pragma once

#include "sinew/model/report.hpp"
#include "skeleton/test_poses.hpp"
#include "weights/tools/surface_graph.hpp"

namespace sinew {

/// What to fit, for one skinned mesh.
struct FitTask {
    const Mesh& mesh;
    const SurfaceGraph& graph;
    std::span<const Row> full;        ///< For each cluster, its weights as `unit_row` gives them.
    std::span<const Row> plain;       ///< For each cluster, the plain answer. None leaves it alone.
    const std::vector<bool>& locked;  ///< For each joint of the skin.
    std::size_t most = 0;
    /// Whether linear skinning is to follow the skin's own method, and not just its weights.
    bool follows_method = false;
};

/// For each cluster that has a plain answer, weights with no more joints than it that land the
/// cluster as near as they can to where the full skin puts it. That is by least squares, over
/// frames of the clips and, counting less, over random bends, so that the result suits other motion
/// too.
std::vector<Row> fit_weights(const FitTask& task, const FittingPoses& poses, Report& report);

}  // namespace sinew

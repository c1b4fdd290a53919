#include <set>

#include "base/progress.hpp"
#include "formats/gltf/quantize.hpp"
#include "pack/error_metric.hpp"
#include "pose/clip_queries.hpp"
#include "pose/surface.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew::gltf {
namespace {

constexpr std::size_t most_sensitivity_frames = 4096;

/// The places of the nodes whose rotation moves one of two nodes and not the other.
std::vector<Vec3> pivots_between(std::span<const Node> nodes, std::span<const Mat4> world, Index a,
                                 Index b) {
    std::vector<Vec3> pivots;
    while (a != b) {
        // A parent comes before its children, so the later node is not above the other.
        Index& lower = b == no_index || (a != no_index && a > b) ? a : b;
        pivots.emplace_back(world[lower][3]);
        lower = nodes[lower].parent;
    }
    return pivots;
}

/// Raises one mesh's sensitivity to cover each pose that it is shown.
class SensitivityMeter {
public:
    SensitivityMeter(const Character& source, Index mesh, const Mesh& baked,
                     const std::optional<Binding>& binding, std::span<const Mat4> stored)
        : mesh_(source.meshes[mesh]), is_carried_(!binding || binding->uses_mesh_node) {
        if (!binding) return;
        undo_ = glm::inverse(binding->bake);
        const std::vector<Joint>& joints = mesh_.skin->joints;
        for (std::size_t point = 0; point < baked.points.size(); ++point) {
            const std::span<const Influence> row = binding->weights[point];
            if (row[0].joint == joints.size()) continue;
            for (const Influence& influence : row) used_.insert(influence.joint);
            for (const Influence& other : row.subspan(1)) {
                MeshSensitivity::Spread& spread = found.spreads[{row[0].joint, other.joint}];
                spread.centre +=
                    (baked.points[point] - spread.centre) / static_cast<double>(++spread.points);
            }
        }
        for (auto& [pair, spread] : found.spreads) {
            spread.pivots = pivots_between(source.nodes, stored, joints[pair.first].node,
                                           joints[pair.second].node);
        }
        skinning_.resize(joints.size());
        add_pose(stored, {});
        found.stored_skinning = skinning_;
    }

    void add_pose(std::span<const Mat4> world, std::span<const double> morph_weights) {
        for (const Index index : used_) {
            const Joint& joint = mesh_.skin->joints[index];
            skinning_[index] = world[joint.node] * joint.inverse_bind * undo_;
            found.stretch = std::max(found.stretch, pack::stretch_of(Mat3(skinning_[index])));
        }
        for (auto& [pair, spread] : found.spreads) {
            const Mat4 gap = skinning_[pair.second] - skinning_[pair.first];
            spread.at_centre =
                std::max(spread.at_centre, glm::length(transform_point(gap, spread.centre)));
            spread.slope = std::max(spread.slope, pack::stretch_of(Mat3(gap)));
        }
        double total = 0;
        for (std::size_t morph = 0; morph < morph_weights.size(); ++morph) {
            for (const double weight : shape_weights(mesh_.morphs[morph], morph_weights[morph]))
                total += std::abs(weight);
        }
        found.morph_total = std::max(found.morph_total, total);
    }

    void add_instance(const Mat4& world) {
        if (is_carried_)
            found.stretch = std::max(found.stretch, pack::stretch_of(Mat3(world * undo_)));
    }

    MeshSensitivity found;

private:
    const Mesh& mesh_;
    bool is_carried_;  ///< Some of its points follow its node.
    Mat4 undo_{1.0};
    std::set<Index> used_;
    std::vector<Mat4> skinning_;
};

}  // namespace

Sensitivity measure_sensitivity(const Character& source, std::span<const Mesh> baked,
                                const Arrangement& arrangement, const Report& report) {
    const std::vector<Mat4> stored = world_matrices(source, stored_pose(source));
    std::vector<SensitivityMeter> meters;
    meters.reserve(baked.size());
    for (Index mesh = 0; mesh < baked.size(); ++mesh)
        meters.emplace_back(source, mesh, baked[mesh], arrangement.bindings[mesh], stored);

    Sensitivity all;
    for (const Vec3& point : stored_points(source))
        all.reach = std::max(all.reach, glm::length(point));
    const auto add_pose = [&](const Pose& pose) {
        throw_if_cancelled(report);
        const std::vector<Mat4> world = world_matrices(source, pose);
        for (const Mat4& node : world) all.reach = std::max(all.reach, glm::length(Vec3(node[3])));
        for (std::size_t mesh = 0; mesh < meters.size(); ++mesh)
            meters[mesh].add_pose(world, pose.morph_weights[mesh]);
        for (const Instance& instance : source.instances)
            meters[instance.mesh].add_instance(world[instance.node]);
    };
    add_pose(stored_pose(source));
    for (const Clip& clip : source.clips) {
        for (const double time : frame_times(clip, most_sensitivity_frames))
            add_pose(sample_pose(source, clip, time));
    }
    for (SensitivityMeter& meter : meters) all.of_mesh.push_back(std::move(meter.found));
    return all;
}

}  // namespace sinew::gltf

#include "weights/bind/placement.hpp"

#include <fmt/format.h>

#include "model/bounding_box.hpp"
#include "sinew/model/error.hpp"
#include "skeleton/test_poses.hpp"
#include "weights/bind/bones.hpp"

namespace sinew {
namespace {

/// Shares of the mesh's size. A body is nearer than the first to its bones, but a hat may not be.
constexpr double doubtful_gap = 0.12;
constexpr double impossible_gap = 1;

class PlacementMeter {
public:
    PlacementMeter(const JoinedMesh& joined, const std::vector<Node>& nodes,
                   const std::vector<bool>& may_take_weight) {
        const std::vector<Vec3>& all = joined.surface.points;
        for (std::size_t at = 0; at < all.size(); at += stride_for(all.size(), 200))
            points_.push_back(all[at]);
        for (Index node = 0; node < nodes.size(); ++node) {
            const Index parent = nodes[node].parent;
            const Vec3 place(joined.world[node][3]);
            if (!may_take_weight[node]) continue;
            const bool has_bone = parent != no_index && may_take_weight[parent];
            bones_.push_back({node, has_bone ? Vec3(joined.world[parent][3]) : place, place});
            joints.add(place);
        }
    }

    /// Once the mesh has been moved by `change`.
    [[nodiscard]] double gap(const Mat4& change = Mat4(1.0)) const {
        std::vector<double> gaps;
        for (const Vec3& point : points_) {
            const Vec3 moved = transform_point(change, point);
            double& least = gaps.emplace_back(std::numeric_limits<double>::infinity());
            for (const BodyBone& bone : bones_) least = std::min(least, bone.distance_to(moved));
        }
        const auto middle = gaps.begin() + std::ssize(gaps) / 2;
        std::ranges::nth_element(gaps, middle);
        return *middle;
    }

    BoundingBox joints;

private:
    std::vector<Vec3> points_;
    std::vector<BodyBone> bones_;
};

struct Correction {
    Mat4 change{1.0};
    double scale = 1;
    std::string remedy;
};

std::vector<Correction> likely_corrections(const BoundingBox& mesh, const BoundingBox& joints) {
    const std::pair<const char*, double> units[] = {
        {"", 1},    {"cm", 0.01}, {"mm", 0.001},  {"in", 0.0254},    {"ft", 0.3048},
        {"0.1", 0.1}, {"10", 10}, {"100", 100}, {"1000", 1000}, {"39.37", 39.37}};
    const std::pair<const char*, Vec3> ups[] = {{"", {0, 1, 0}},  {"z", {0, 0, 1}},  {"-z", {0, 0, -1}},
                                                {"x", {1, 0, 0}}, {"-x", {-1, 0, 0}}, {"-y", {0, -1, 0}}};
    std::vector<Correction> all;
    for (const auto& [unit, scale] : units) {
        for (const auto& [axis, up] : ups) {
            std::string flags = scale != 1 ? fmt::format(" --input-scale {}", unit) : "";
            if (up.y != 1) flags += fmt::format(" --input-up {}", axis);
            const Transform change{Vec3(0), rotation_between(up, {0, 1, 0}), Vec3(scale)};
            if (!flags.empty())
                all.push_back({change.matrix(), scale, "Its unit or up axis seems wrong: try" + flags + "."});
        }
    }
    if (mesh.diagonal() < 2 * joints.diagonal() && 2 * mesh.diagonal() > joints.diagonal()) {
        const Vec3 step = joints.centre() - mesh.centre();
        all.push_back({Transform{step}.matrix(), 1,
                       fmt::format("Move it by about ({:.2f}, {:.2f}, {:.2f}) m.", step.x, step.y, step.z)});
    }
    return all;
}

}  // namespace

double gap_to_skeleton(const JoinedMesh& joined, const std::vector<Node>& nodes,
                       const std::vector<bool>& may_take_weight) {
    return PlacementMeter(joined, nodes, may_take_weight).gap();
}

void require_mesh_on_skeleton(const JoinedMesh& joined, const std::vector<Node>& nodes,
                              const std::vector<bool>& may_take_weight) {
    const PlacementMeter meter(joined, nodes, may_take_weight);
    const BoundingBox box = box_around(joined.surface.points);
    const double gap = meter.gap();
    if (gap < doubtful_gap * box.diagonal()) return;

    // A correction must leave the mesh clearly nearer, and not merely small.
    std::string remedy;
    double least = std::min(gap / 2.5, doubtful_gap * box.diagonal());
    for (const Correction& correction : likely_corrections(box, meter.joints)) {
        const double ratio = box.diagonal() * correction.scale / meter.joints.diagonal();
        const double own = meter.gap(correction.change) / correction.scale;
        if (!(own < least && ratio > 0.4 && ratio < 4)) continue;
        least = own;
        remedy = correction.remedy;
    }
    if (remedy.empty() && gap < impossible_gap * box.diagonal()) return;
    throw Error(ErrorCode::mismatch,
                fmt::format("the mesh lies {:.3g} m from its skeleton; it is {:.3g} m across, and the "
                            "skeleton {:.3g} m", gap, box.diagonal(), meter.joints.diagonal()),
                remedy.empty() ? "Put both in one place, at one size and in one pose." : remedy);
}

}  // namespace sinew

#include "weights/bind/placement.hpp"

#include <fmt/format.h>

#include "model/bounding_box.hpp"
#include "sinew/model/error.hpp"
#include "skeleton/test_poses.hpp"
#include "weights/bind/bones.hpp"

namespace sinew {
namespace {

/// A share of the mesh's size. A body is nearer than this to its bones, but a hat may not be.
constexpr double doubtful_gap = 0.12;

/// A small piece, such as a crown, lies as far from the bones as the body under it is thick.
double impossible_gap(double mesh_size, double skeleton_size) {
    return std::max(mesh_size, std::min(skeleton_size / 2, 5 * mesh_size));
}

class PlacementMeter {
public:
    PlacementMeter(const JoinedMesh& joined, const std::vector<Node>& nodes,
                   const std::vector<bool>& may_take_weight) {
        for (Index node = 0; node < nodes.size(); ++node) {
            const Index parent = nodes[node].parent;
            const Vec3 place(joined.world[node][3]);
            if (!may_take_weight[node]) continue;
            const bool has_bone = parent != no_index && may_take_weight[parent];
            bones_.push_back({node, has_bone ? Vec3(joined.world[parent][3]) : place, place});
            joints.add(place);
        }
    }

    /// Of one or more points, once they have been moved by `change`.
    [[nodiscard]] double gap(std::span<const Vec3> points, const Mat4& change = Mat4(1.0)) const {
        std::vector<double> gaps;
        for (std::size_t at = 0; at < points.size(); at += stride_for(points.size(), 200)) {
            const Vec3 moved = transform_point(change, points[at]);
            double& least = gaps.emplace_back(std::numeric_limits<double>::infinity());
            for (const BodyBone& bone : bones_) least = std::min(least, bone.distance_to(moved));
        }
        const auto middle = gaps.begin() + std::ssize(gaps) / 2;
        std::ranges::nth_element(gaps, middle);
        return *middle;
    }

    BoundingBox joints;

private:
    std::vector<BodyBone> bones_;
};

struct Correction {
    Mat4 change{1.0};
    double scale = 1;
    std::string remedy;
};

std::vector<Correction> likely_corrections(const BoundingBox& mesh, const BoundingBox& joints) {
    const std::pair<const char*, double> units[] = {
        {"", 1},      {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048},
        {"0.1", 0.1}, {"10", 10},   {"100", 100},  {"1000", 1000}, {"39.37", 39.37}};
    const std::pair<const char*, Vec3> ups[] = {{"", {0, 1, 0}},    {"z", {0, 0, 1}},
                                                {"-z", {0, 0, -1}}, {"x", {1, 0, 0}},
                                                {"-x", {-1, 0, 0}}, {"-y", {0, -1, 0}}};
    std::vector<Correction> all;
    for (const auto& [unit, scale] : units) {
        for (const auto& [axis, up] : ups) {
            std::string flags = scale != 1 ? fmt::format(" --input-scale {}", unit) : "";
            if (up.y != 1) flags += fmt::format(" --input-up {}", axis);
            const Transform change{Vec3(0), rotation_between(up, {0, 1, 0}), Vec3(scale)};
            if (!flags.empty())
                all.push_back(
                    {change.matrix(), scale, "Its unit or up axis seems wrong: try" + flags + "."});
        }
    }
    if (mesh.diagonal() < 2 * joints.diagonal() && 2 * mesh.diagonal() > joints.diagonal()) {
        const Vec3 step = joints.centre() - mesh.centre();
        all.push_back(
            {Transform{step}.matrix(), 1,
             fmt::format("Move it by about ({:.2f}, {:.2f}, {:.2f}) m.", step.x, step.y, step.z)});
    }
    return all;
}

/// For a mesh that is refused for certain, where no correction makes it fit as a whole body does.
std::string remedy_for_a_piece(const PlacementMeter& meter, std::span<const Vec3> points) {
    const BoundingBox box = box_around(points);
    const double skeleton_size = meter.joints.diagonal();
    std::string remedy =
        "Put both in one place, at one size and in one pose. --input-scale and --input-up correct "
        "the mesh's file alone.";
    if (box.diagonal() < 4 * skeleton_size) return remedy;
    double least = std::numeric_limits<double>::infinity();
    for (const Correction& correction : likely_corrections(box, meter.joints)) {
        if (correction.change != Transform{.scale = Vec3(correction.scale)}.matrix()) continue;
        const double size = box.diagonal() * correction.scale;
        const double gap = meter.gap(points, correction.change);
        if (size > skeleton_size || gap > impossible_gap(size, skeleton_size) ||
            gap / size >= least)
            continue;
        least = gap / size;
        remedy = correction.remedy;
    }
    return remedy;
}

}  // namespace

double gap_to_skeleton(const JoinedMesh& joined, const std::vector<Node>& nodes,
                       const std::vector<bool>& may_take_weight) {
    return PlacementMeter(joined, nodes, may_take_weight).gap(joined.surface.points);
}

std::vector<bool> find_far_meshes(const JoinedMesh& joined, const std::vector<Node>& nodes,
                                  const std::vector<bool>& may_take_weight) {
    const PlacementMeter meter(joined, nodes, may_take_weight);
    const auto points_of = [&](std::size_t part) {
        return std::span(joined.surface.points)
            .subspan(joined.first_points[part],
                     joined.first_points[part + 1] - joined.first_points[part]);
    };
    std::vector<double> gaps;
    for (std::size_t part = 0; part < joined.meshes.size(); ++part)
        gaps.push_back(meter.gap(points_of(part)));
    const auto nearest = std::ranges::min_element(gaps);
    const double size =
        std::max(meter.joints.diagonal(), box_around(points_of(nearest - gaps.begin())).diagonal());
    // If all are far, it is the skeleton that is out of place.
    std::vector<bool> is_far;
    for (const double gap : gaps) is_far.push_back(gap > size && *nearest < size / 2);
    return is_far;
}

void require_mesh_on_skeleton(const JoinedMesh& joined, const std::vector<Node>& nodes,
                              const std::vector<bool>& may_take_weight) {
    const PlacementMeter meter(joined, nodes, may_take_weight);
    const std::vector<Vec3>& points = joined.surface.points;
    const BoundingBox box = box_around(points);
    const double gap = meter.gap(points);
    if (gap < doubtful_gap * box.diagonal()) return;

    // A correction must leave the mesh clearly nearer, and not merely small.
    std::string remedy;
    double least = std::min(gap / 2.5, doubtful_gap * box.diagonal());
    for (const Correction& correction : likely_corrections(box, meter.joints)) {
        const double ratio = box.diagonal() * correction.scale / meter.joints.diagonal();
        const double own = meter.gap(points, correction.change) / correction.scale;
        if (!(own < least && ratio > 0.4 && ratio < 4)) continue;
        least = own;
        remedy = correction.remedy;
    }
    if (remedy.empty() && gap < impossible_gap(box.diagonal(), meter.joints.diagonal())) return;
    throw Error(
        ErrorCode::mismatch,
        fmt::format("the mesh lies {:.3g} m from its skeleton; it is {:.3g} m across, and the "
                    "skeleton {:.3g} m",
                    gap, box.diagonal(), meter.joints.diagonal()),
        remedy.empty() ? remedy_for_a_piece(meter, points) : remedy);
}

}  // namespace sinew
